"""Target functions that the user types, such as sin(2πx)."""
