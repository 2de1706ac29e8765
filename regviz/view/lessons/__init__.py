"""Lessons in the window and as a PDF deck."""
