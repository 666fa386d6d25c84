"""Box files and settings, turned into a checked `Box`."""
