"""Several panels share these plots and marks."""
