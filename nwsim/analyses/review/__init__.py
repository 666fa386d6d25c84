"""Was it bad luck, and what should the team have done?"""

from nwsim.analyses.review.work import ANALYSIS

__all__ = ["ANALYSIS"]
