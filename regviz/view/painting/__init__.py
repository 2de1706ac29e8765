"""Painting a Chart with QPainter, on the screen or into a file."""
