"""Panels on screen: the grid, one view a panel, and the mouse and keyboard on them."""
