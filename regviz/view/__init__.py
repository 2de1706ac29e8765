"""Everything on screen or in an exported figure. The only importer of Qt."""
