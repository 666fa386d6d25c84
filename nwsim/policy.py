"""All that a plug-in needs: `from nwsim.policy import *`. See docs/policies.md.

A policy is a function `(game, box, memory)` that returns an action.
"""

from nwsim.ai.plugins.vocabulary import *  # noqa: F403
from nwsim.ai.plugins.vocabulary import __all__ as __all__
