"""The errors that a fit minimises."""
