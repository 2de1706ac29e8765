"""Charts: what a panel describes (chart, marks, axes), and how that is painted (painter, text, labels)."""
