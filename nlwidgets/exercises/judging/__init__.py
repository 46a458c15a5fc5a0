"""Judging: a key and an answer in JSON give a verdict. It knows no widget, so marking uses it as it is."""
