"""Which conclusions survive the guesses? `sensitivity` leads here."""

from nwsim.analyses.assumed.work import ANALYSIS

__all__ = ["ANALYSIS"]
