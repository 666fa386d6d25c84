"""The weights of `skilled`. `training/train_skilled.py` fits them and rewrites this file."""

from typing import Annotated

import numpy as np

from nwsim.box.components import MAX_LOCATIONS
from nwsim.engine.seats import Memory
from nwsim.engine.state import MAX_HEROES
from nwsim.jit import Floats, Inline, Ints

FORKS_KEPT = 16


class Skill(Memory):
    """An option is taken if its score is above 0, or above that of the other options."""

    # Hurry: the rolls that the work left needs, over the rolls that the pile still allows.
    work_face_down: float = 1.65
    work_monster: float = 1.25
    work_token: float = -0.57
    work_base: float = 3.46

    # The price of a life.
    life: float = 2.22
    life_last: float = 0.62
    life_scarce: float = 1.51
    life_surplus: float = -0.70

    # The appeal of a monster.
    fight: float = -1.47
    fight_hit: float = 0.43
    fight_hurry: float = 2.18
    fight_covered: float = -0.13
    fight_finish: float = 2.03
    fight_crowded: float = 0.58
    fight_nightwatch: float = 0.51
    fight_no_card_coming: float = 1.35
    fight_others_better: float = -2.93
    fight_last_token: float = 0.11
    fight_on: float = 1.20

    # The appeal of a face-down card.
    explore: float = 0.76
    explore_hurry: float = 2.20
    explore_risk: float = -1.93
    explore_cards: float = 1.83
    explore_open: float = -1.28

    # Walking and jumping.
    walk_delay: float = -0.38
    walk_roll: float = -0.43
    walk_idle: float = -1.15
    jump: float = -1.77
    jump_hurry: float = 0.29
    jump_appeal: float = 0.89
    jump_free: float = -1.34
    send: float = -0.96
    dead_roll: float = 1.33

    # Tiles.
    turn_hurry: float = 1.17
    turn_gain: float = 0.73

    # Bandages.
    revive: float = -1.29
    revive_hurry: float = 1.42
    revive_skulls: float = -2.81
    revive_alone: float = 1.84

    # Playing a card on a monster.
    play_on_miss: float = -0.53
    play_on_hit: float = -2.61
    play_remote_hurry: float = 1.00
    play_life: float = 2.58
    play_hurry: float = 0.89
    play_finish: float = 2.06
    play_finish_on_hit: float = 0.25
    play_crowded: float = -0.08
    play_worth: float = -0.85
    play_hard_to_roll: float = 0.86
    play_twin_token: float = 2.04
    nightwatch: float = -5.43
    nightwatch_miss: float = 1.63
    nightwatch_token: float = 1.31
    nightwatch_hard: float = 1.83
    nightwatch_hurry: float = 0.47

    # The worth of keeping a card; a crossroad card is worth 0.
    keep_vega: float = 0.39
    keep_bandage: float = 1.33
    keep_power: float = 1.93
    keep_showing: float = 0.33
    keep_unseen: float = 1.54
    keep_copies: float = -0.90
    keep_easy_to_roll: float = -0.97

    # Notes.
    _judged: Annotated[Ints, Inline(MAX_HEROES)]  # the stamp of the position that was scored
    _appeal: Annotated[Floats, Inline(MAX_HEROES, MAX_LOCATIONS, dtype=np.float64)]
    _eagerness: float  # adds to every appeal; only `family` has any
    _goals_turn: int
    _goal: int
    _second_goal: int
    _first_miss: Annotated[Floats, Inline(MAX_HEROES, dtype=np.float64)]
    _forks: Annotated[Ints, Inline(FORKS_KEPT, 3)]
