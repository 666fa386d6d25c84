"""Boxes that the real game may well have."""

import random
from contextlib import suppress

from nwsim.analyses.plausible import guesses
from nwsim.box.contents import Box, check_playable, lay_over, standard_box
from nwsim.box.layers import settings_layer
from nwsim.errors import InputError


def plausible_box(rng: random.Random, heroes: tuple[str, ...]) -> Box:
    """One of those that `nwsim sensitivity --assumed` draws."""
    while True:
        guessed = guesses(standard_box(), rng)
        settings = {key: value for guess in guessed for key, value in guess.settings.items()}
        with suppress(InputError):
            check_playable(box := lay_over(standard_box(), settings_layer(settings)), heroes)
            return box
