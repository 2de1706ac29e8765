"""The points of a scene: targets, drawn points, splits, and their reduction."""
