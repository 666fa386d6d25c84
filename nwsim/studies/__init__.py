"""Running an analysis on a request, storing its games, and going on from them."""
