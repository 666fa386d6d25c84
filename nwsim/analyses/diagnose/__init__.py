"""What is this box like, and why?"""

from nwsim.analyses.diagnose.work import ANALYSIS

__all__ = ["ANALYSIS"]
