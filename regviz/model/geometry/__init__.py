"""Truthful two-dimensional pictures of weight space, as plain arrays."""
