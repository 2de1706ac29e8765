"""Charts laid out on a sheet for export, with the user's edits."""
