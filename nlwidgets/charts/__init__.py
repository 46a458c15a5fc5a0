"""Charts own their bqplot marks and take arrays. They never fit anything."""
