"""Training `expert` by self-play, as far as `nwsim tune` needs it."""
