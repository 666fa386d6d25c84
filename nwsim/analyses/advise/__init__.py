"""What should the team do in this position?"""

from nwsim.analyses.advise.work import ANALYSIS

__all__ = ["ANALYSIS"]
