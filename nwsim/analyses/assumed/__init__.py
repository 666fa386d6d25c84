"""Which conclusions survive the guesses? `sensitivity` leads here."""
