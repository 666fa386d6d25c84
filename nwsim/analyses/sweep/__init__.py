"""How does the win rate move with one key of the box, or with two?"""

from typing import Unpack

from nwsim.studies.requests import VARY, Options, Request, Vary, reusable


class SweepRequest(Request):
    """Play every value of one key, or of two.

    Examples:
      nwsim sweep --vary cards.skull=0..6 --chart skulls.png
      nwsim sweep --vary cards.bandage=4,6,8 --vary rules.hand_limit=2..5 --players 3
      nwsim sweep --policy family --vary policy.skill=0..1
    """

    COMMAND = FUNCTION = "sweep"
    FIELDS = {"vary": VARY}

    def __init__(self, vary: Vary, **options: Unpack[Options]) -> None:
        """Plays every value of one key, or of two. See `impossible` in the results.

        Args:
            vary: As "cards.skull=0..6" or `{"cards.skull": range(7)}`, for one key or two. A key
                such as `policy.skill` is a parameter of the policy.
        """
        self.vary: Vary = reusable(vary)
        super().__init__(options, vary=self.vary)


REQUEST = SweepRequest
