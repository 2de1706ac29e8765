"""Plots and marks that several panels share."""
