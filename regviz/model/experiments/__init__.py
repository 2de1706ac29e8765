"""Averages over resampled data. Results depend only on the seed."""
