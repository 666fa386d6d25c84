"""A second reading of the rules, which judges a game from its events.

It is written from the rules page alone and imports nothing from nwsim, so a misreading in the
engine is not repeated here. Keep it so.
"""

from .game import Result, judge
from .transcript import Foul

__all__ = ["Foul", "Result", "judge"]
