"""One game at a time, and many games in step."""
