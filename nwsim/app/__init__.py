"""The local site of `nwsim app`: a thin front, which holds no rules of its own."""
