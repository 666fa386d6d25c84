"""The board as a picture: where things lie, and how they are drawn."""
