"""From options to played games: plans, chunks, workers and results."""
