"""The policies, and the means to write, find and seat them."""
