"""Writing a Figure as SVG, straight from its Charts."""
