"""How figures are shown to people."""
