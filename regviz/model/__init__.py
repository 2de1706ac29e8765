"""Numbers only: no files and no Qt."""
