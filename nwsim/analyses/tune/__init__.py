"""Can a policy be fitted to this box?"""

from nwsim.analyses.tune.work import ANALYSIS

__all__ = ["ANALYSIS"]
