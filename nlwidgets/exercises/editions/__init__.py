"""Questions as plain data, and what becomes of an answer when its question changes."""
