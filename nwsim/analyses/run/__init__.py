"""How often does a team win?"""

from nwsim.analyses.run.work import ANALYSIS

__all__ = ["ANALYSIS"]
