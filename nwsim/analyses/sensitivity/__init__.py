"""What is one more or one fewer of each piece worth, and the other side of each reading?"""

from nwsim.analyses.sensitivity.work import ANALYSIS

__all__ = ["ANALYSIS"]
