"""A game told in words, and shown on a page."""
