"""The numbers that lessons quote and check, and the expressions that combine them."""
