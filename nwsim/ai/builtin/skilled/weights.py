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
    work_face_down: float = 1.60
    work_monster: float = 1.92
    work_token: float = -0.45
    work_base: float = 2.36

    # The price of a life.
    life: float = 2.66
    life_last: float = 0.88
    life_scarce: float = 1.39
    life_surplus: float = -1.05

    # The appeal of a monster.
    fight: float = -1.39
    fight_hit: float = 0.88
    fight_hurry: float = 2.58
    fight_covered: float = 0.12
    fight_finish: float = 1.41
    fight_crowded: float = 0.30
    fight_nightwatch: float = 0.59
    fight_no_card_coming: float = 1.19
    fight_others_better: float = -1.71
    fight_last_token: float = 0.28
    fight_on: float = 0.50

    # The appeal of a face-down card.
    explore: float = 0.83
    explore_hurry: float = 1.01
    explore_risk: float = -1.33
    explore_cards: float = 1.16
    explore_open: float = -0.60

    # Walking and jumping.
    walk_delay: float = -0.26
    walk_roll: float = 0.10
    walk_idle: float = -0.94
    jump: float = -2.27
    jump_hurry: float = 0.20
    jump_appeal: float = 0.81
    jump_free: float = -0.16
    send: float = -0.88
    dead_roll: float = 1.17

    # Tiles.
    turn_hurry: float = 0.69
    turn_gain: float = 1.24

    # Bandages.
    revive: float = -2.17
    revive_hurry: float = 0.99
    revive_skulls: float = -2.28
    revive_alone: float = 1.65

    # Playing a card on a monster.
    play_on_miss: float = -0.47
    play_on_hit: float = -2.16
    play_remote: float = -0.92
    play_life: float = 2.58
    play_hurry: float = 0.61
    play_finish: float = -0.20
    play_finish_on_hit: float = -0.74
    play_crowded: float = 0.01
    play_worth: float = -0.37
    play_hard_to_roll: float = 0.46
    play_twin_token: float = 1.21
    nightwatch: float = -4.96
    nightwatch_miss: float = 2.21
    nightwatch_token: float = 0.68
    nightwatch_hard: float = 0.64
    nightwatch_hurry: float = 0.86

    # The worth of keeping a card; a crossroad card is worth 0.
    keep_vega: float = 0.46
    keep_bandage: float = 1.86
    keep_power: float = 1.36
    keep_showing: float = 1.40
    keep_unseen: float = 1.58
    keep_copies: float = -0.15
    keep_easy_to_roll: float = -2.00

    # Notes.
    _judged: Annotated[Ints, Inline(MAX_HEROES)]  # the stamp of the position that was scored
    _appeal: Annotated[Floats, Inline(MAX_HEROES, MAX_LOCATIONS, dtype=np.float64)]
    _goals_turn: int
    _goal: int
    _second_goal: int
    _planned: float  # the score of the end that the walk is heading for
    _planned_layout: int
    _first_miss: Annotated[Floats, Inline(MAX_HEROES, dtype=np.float64)]
    _forks: Annotated[Ints, Inline(FORKS_KEPT, 3)]
