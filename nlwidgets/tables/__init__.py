"""Read a user's own table from a file."""
