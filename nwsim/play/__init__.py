"""Playing many games: set-ups, chunks, the workers that play them, and progress."""
