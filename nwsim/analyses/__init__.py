"""From played games to answers."""
