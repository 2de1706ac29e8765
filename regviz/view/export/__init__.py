"""Figures, sweeps and decks: the same charts as on screen, painted onto a file."""
