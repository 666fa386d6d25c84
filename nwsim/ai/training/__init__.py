"""The compiled part of training `expert`: playing for lessons, and learning from them."""
