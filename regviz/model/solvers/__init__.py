"""Numerical methods: arrays in, arrays out, and one file for each method."""
