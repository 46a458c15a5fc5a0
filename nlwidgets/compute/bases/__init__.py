"""Columns and penalties: the stable ones that are fitted, and the textbook's that are shown."""
