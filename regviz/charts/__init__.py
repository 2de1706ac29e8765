"""Panels and the charts that they fill in. Nothing here imports Qt."""
