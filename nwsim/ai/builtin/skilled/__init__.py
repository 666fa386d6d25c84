"""The `skilled` team: a script that scores its options with tuned weights."""

from nwsim.ai.catalogue import team
from nwsim.language import msg

team(
    "skilled",
    "skilled/skilled/skilled",
    msg("A tuned script that bides its time and spends with care."),
    rung=3,
)
