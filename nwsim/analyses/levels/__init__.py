"""Which house rules make an easy, a normal and a hard game for this family?"""

from nwsim.analyses.levels.work import ANALYSIS

__all__ = ["ANALYSIS"]
