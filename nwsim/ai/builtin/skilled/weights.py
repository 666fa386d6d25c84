"""The weights of `skilled`. `benchmarks/tune_skilled.py` fits them and rewrites this file."""

from typing import Annotated

import numpy as np

from nwsim.box.components import MAX_LOCATIONS
from nwsim.engine.jit import Floats, Inline, Ints
from nwsim.engine.seats import Memory
from nwsim.engine.state import MAX_HEROES

FORKS_KEPT = 16


class Skill(Memory):
    """An option is taken if its score is above 0, or above that of the other options."""

    # Hurry: the rolls that the work left needs, over the rolls that the pile still allows.
    work_face_down: float = 1.5
    work_monster: float = 0.7
    work_token: float = 0.2
    work_base: float = 0.5

    # The price of a life.
    life: float = 2.0
    life_last: float = 0.2
    life_scarce: float = 2.0
    life_surplus: float = -0.5

    # The appeal of a monster.
    fight: float = -0.6
    fight_hit: float = 1.5
    fight_hurry: float = 1.0
    fight_covered: float = 0.3
    fight_finish: float = 0.8
    fight_crowded: float = 0.3
    fight_nightwatch: float = 0.1
    fight_no_card_coming: float = 0.3
    fight_others_better: float = -1.5
    fight_last_token: float = 0.0
    fight_on: float = 0.0

    # The appeal of a face-down card.
    explore: float = 0.8
    explore_hurry: float = 1.0
    explore_risk: float = -1.0
    explore_cards: float = 0.5
    explore_open: float = -0.3

    # Walking and jumping.
    walk_delay: float = -0.1
    walk_roll: float = -0.1
    walk_idle: float = 0.0
    jump: float = -2.0
    jump_hurry: float = 0.5
    jump_appeal: float = 0.5
    jump_free: float = 0.0
    send: float = -0.5
    dead_roll: float = 0.8

    # Tiles.
    turn_hurry: float = 0.5
    turn_gain: float = 1.0

    # Bandages.
    revive: float = 0.5
    revive_hurry: float = 1.0
    revive_skulls: float = -1.0
    revive_alone: float = 1.0

    # Playing a card on a monster.
    play_on_miss: float = -0.5
    play_on_hit: float = -1.5
    play_remote: float = -0.5
    play_life: float = 0.3
    play_hurry: float = 1.0
    play_finish: float = 0.5
    play_finish_on_hit: float = 0.0
    play_crowded: float = 0.5
    play_worth: float = -0.3
    play_hard_to_roll: float = 0.5
    play_twin_token: float = 0.2
    nightwatch: float = -3.0
    nightwatch_miss: float = 1.5
    nightwatch_token: float = 0.5
    nightwatch_hard: float = 1.0
    nightwatch_hurry: float = 1.0

    # The worth of keeping a card; a crossroad card is worth 0.
    keep_vega: float = 0.5
    keep_bandage: float = 2.0
    keep_power: float = 1.0
    keep_showing: float = 0.5
    keep_unseen: float = 0.2
    keep_copies: float = -0.4
    keep_easy_to_roll: float = -1.0

    # Notes.
    _judged: int  # the turn and pile for which the notes below were made
    _appeal: Annotated[Floats, Inline(MAX_LOCATIONS, dtype=np.float64)]
    _goal: int
    _second_goal: int
    _first_miss: Annotated[Floats, Inline(MAX_HEROES, dtype=np.float64)]
    _forks: Annotated[Ints, Inline(FORKS_KEPT, 3)]
