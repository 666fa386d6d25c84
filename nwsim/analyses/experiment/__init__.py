"""A question from a file: a grid of players, heroes, variants and policies, and an analysis."""

from nwsim.analyses.experiment.work import ANALYSIS

__all__ = ["ANALYSIS"]
