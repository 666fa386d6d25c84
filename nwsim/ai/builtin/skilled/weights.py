"""The weights of `skilled`. `training/train_skilled.py` fits them and rewrites this file."""

from typing import Annotated

import numpy as np

from nwsim.ai import prices
from nwsim.engine.driver import Memory
from nwsim.engine.state import MAX_HEROES
from nwsim.engine.tables import Tables
from nwsim.jit import Floats, Inline, Ints, Linked
from nwsim.jit.vectors import LANES


class Skill(Memory):
    """An option is taken if its score is above 0, or above that of the other options."""

    # Hurry: the rolls that the work left needs, over the rolls that the pile still allows.
    work_face_down: float = 1.18
    work_monster: float = 0.60
    work_token: float = -0.35
    work_base: float = 3.13

    # The price of a life.
    life: float = 1.33
    life_last: float = 0.40
    life_scarce: float = 3.23
    life_bandages: float = 0.38
    life_dying: float = -0.53
    life_surplus: float = -0.37

    # The appeal of a monster.
    fight: float = -1.08
    fight_hit: float = 0.58
    fight_hurry: float = 2.13
    fight_covered: float = -0.08
    fight_finish: float = 2.67
    fight_crowded: float = 0.95
    fight_tight: float = -0.36
    fight_covered_miss: float = -0.70
    fight_powers_coming: float = -0.42
    fight_nightwatch: float = 0.23
    fight_no_card_coming: float = 0.70
    fight_others_better: float = -2.55
    fight_last_token: float = -0.39
    fight_on: float = 1.61

    # The appeal of a face-down card.
    explore: float = 0.15
    explore_hurry: float = 3.15
    explore_risk: float = -1.90
    explore_cards: float = 2.59
    explore_crowded: float = 0.87
    explore_open: float = -1.44

    # Walking and jumping.
    walk_delay: float = -0.35
    walk_roll: float = -0.50
    walk_idle: float = -1.59
    jump: float = -1.91
    jump_hurry: float = 0.75
    jump_appeal: float = 1.10
    jump_free: float = -1.64
    send: float = -0.63
    dead_roll: float = 1.35

    # Tiles.
    turn_hurry: float = 2.26
    turn_spare_hurry: float = 1.27
    turn_appeal: float = -0.20
    turn_gain: float = 0.59

    # Bandages.
    revive: float = -0.66
    revive_hurry: float = 2.30
    revive_skulls: float = -2.31
    revive_alone: float = 1.21

    # Playing a card on a monster.
    play_on_miss: float = 0.28
    play_on_hit: float = -2.42
    play_remote_hurry: float = 1.12
    play_life: float = 2.31
    play_hurry: float = 0.77
    play_finish: float = 2.42
    play_finish_on_hit: float = 0.92
    play_crowded: float = -0.21
    play_tight: float = -0.36
    play_copies_coming: float = 0.33
    play_worth: float = -1.09
    play_hard_to_roll: float = 0.90
    play_twin_token: float = 1.84
    nightwatch: float = -5.39
    nightwatch_miss: float = 1.25
    nightwatch_token: float = 1.35
    nightwatch_hard: float = 2.10
    nightwatch_hurry: float = 1.38

    # The worth of keeping a card; a crossroad card is worth 0.
    keep_vega: float = 0.72
    keep_bandage: float = 1.58
    keep_power: float = 1.61
    keep_showing: float = 1.27
    keep_unseen: float = 0.73
    keep_lone: float = -0.49
    keep_coming: float = -0.19
    keep_copies: float = -1.09
    keep_easy_to_roll: float = -0.61

    # Notes.
    _dislike: Annotated[Ints, Inline(MAX_HEROES, LANES, dtype=np.int16)]  # see `judgement`
    _judged: Annotated[Ints, Inline(MAX_HEROES)]  # `Game.changes` when it was scored
    _passed: Annotated[Ints, Inline(MAX_HEROES)]  # likewise, when no new card was due at its start
    _worth: Annotated[Floats, Linked(1, np.float64)]  # by ability: see `prices.usual_worths`
    _weighty: int  # the set of abilities that bear on an appeal
    _paced: int  # the abilities that were unspent when these two were worked out: see `prices`
    _rolls_a_turn: float
    _cost_of_delay: float
    _eagerness: float  # adds to every appeal; only `family` has any
    _first_miss: Annotated[Floats, Inline(MAX_HEROES, dtype=np.float64)]

    def _prepare(self, box: Tables, learned: bytes) -> None:
        self._worth, self._weighty = prices.usual_worths(box), prices.weighty_abilities(box)
