"""The `skilled` team: a script that scores its options with tuned weights."""

from nwsim.ai.catalogue import team

team(
    "skilled",
    "skilled/skilled/skilled",
    "A tuned script that bides its time and spends with care.",
    rung=3,
)
