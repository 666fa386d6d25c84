"""The rules, as a state machine that Numba compiles and that plain Python can run too."""
