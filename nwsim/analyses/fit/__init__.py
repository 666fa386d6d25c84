"""How well does this table play?"""

from nwsim.analyses.fit.work import ANALYSIS

__all__ = ["ANALYSIS"]
