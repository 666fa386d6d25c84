"""The public names that a plug-in imports from `nwsim.policy`."""

from nwsim.ai.advisers import built_in
from nwsim.ai.helpers import (
    card_due,
    cards_against,
    distance,
    distance_if,
    draw_chance,
    has,
    hit_chance,
    is_legal,
    leads_to,
    legal_actions,
    nearest,
    only,
    random_below,
    random_choice,
    random_fraction,
    step_toward,
    weakest_hero,
)
from nwsim.ai.looking_ahead import ask, imagine, roll_out, try_out, win_chance
from nwsim.ai.policy import forgoes
from nwsim.engine.actions import (
    DEFER,
    DISCARD,
    FIGHT,
    HEAL,
    JUMP,
    LAY,
    PASS,
    PAY,
    ROLL,
    SEND,
    STEP,
    STOP,
    STRIKE,
    WAIT,
    describe,
    discard,
    heal,
    jump,
    kind_of,
    lay,
    pay,
    send,
    step,
    strike,
    subject_of,
    target_of,
)
from nwsim.engine.driver import Memory
from nwsim.engine.roads import UNREACHABLE
from nwsim.engine.state import (
    AFTER_DRAW,
    AFTER_ROLL,
    AFTER_THROW,
    BANDAGE,
    BEFORE_THROW,
    BEGIN_TURN,
    BLOOD,
    BOOK,
    CROSSROAD,
    FANG,
    FEATHER,
    HELP_FIGHT,
    LAY_TILE,
    MID_WALK,
    NEXT_STEP,
    NIGHTWATCH,
    OVER,
    OVER_LIMIT,
    PLAY_CARDS,
    POTION,
    SET_UP,
    SKULL,
    SWORD,
    TORCH,
    TURN_START,
    TURN_TILE,
    VEGA,
    WALK_OR_JUMP,
    WHO_PAYS,
    WIN,
    Game,
)
from nwsim.engine.tables import Tables
from nwsim.jit import count_bits as count
from nwsim.jit import each

__all__ = [  # noqa: RUF022
    "Game", "Tables", "Memory", "forgoes",
    # Questions, and the moments at which they are asked
    "BEGIN_TURN", "WALK_OR_JUMP", "NEXT_STEP", "LAY_TILE", "TURN_TILE",
    "PLAY_CARDS", "HELP_FIGHT", "WHO_PAYS", "OVER_LIMIT",
    "SET_UP", "TURN_START", "AFTER_DRAW", "MID_WALK", "AFTER_THROW", "BEFORE_THROW", "AFTER_ROLL",
    # Actions, their kinds, and taking them apart
    "DEFER", "PASS", "ROLL", "FIGHT", "WAIT", "STOP",
    "step", "jump", "lay", "heal", "send", "strike", "pay", "discard",
    "STEP", "JUMP", "LAY", "HEAL", "SEND", "STRIKE", "PAY", "DISCARD",
    "legal_actions", "is_legal", "kind_of", "subject_of", "target_of", "describe",
    # Cards
    "FEATHER", "BLOOD", "FANG", "POTION", "BOOK", "TORCH", "SWORD",
    "NIGHTWATCH", "BANDAGE", "CROSSROAD", "VEGA", "SKULL",
    # Helpers
    "each", "has", "only", "count",
    "distance", "distance_if", "nearest", "step_toward", "leads_to", "UNREACHABLE",
    "hit_chance", "cards_against", "draw_chance", "weakest_hero", "card_due",
    "random_below", "random_fraction", "random_choice",
    # Looking ahead
    "imagine", "try_out", "OVER", "WIN", "built_in", "ask", "roll_out", "win_chance",
]  # fmt: skip
