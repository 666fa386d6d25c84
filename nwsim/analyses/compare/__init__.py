"""Is one policy, player count or variant better than another?"""

from nwsim.analyses.compare.work import ANALYSIS

__all__ = ["ANALYSIS"]
