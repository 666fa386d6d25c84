"""Which smallest changes bring the game to a wanted difficulty?"""

from nwsim.analyses.balance.work import ANALYSIS

__all__ = ["ANALYSIS"]
