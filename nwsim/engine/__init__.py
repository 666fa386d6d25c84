"""The rules, as a state machine that Numba compiles and that plain Python can run too."""

# Changes only when the stored games in tests/playthroughs do.
RULES_VERSION = 1
