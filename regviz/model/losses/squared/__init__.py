"""Squared error: QR, rank, and exact leave-one-out."""
