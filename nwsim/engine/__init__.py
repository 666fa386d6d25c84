"""The rules, as a state machine that Numba compiles and that plain Python can run too."""

# It changes only when the stored playthroughs do.
RULES_VERSION = 1
