"""How does the win rate move with one key of the box, or with two?"""

from nwsim.analyses.sweep.work import ANALYSIS

__all__ = ["ANALYSIS"]
