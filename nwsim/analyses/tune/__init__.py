"""Can a policy be fitted to this box?"""

from typing import Unpack

from nwsim.quantities import listed
from nwsim.studies.requests import Field, Options, PathLike, Request


class TuneRequest(Request):
    """Fit a policy to your box, confirm the gain on --games new games, and save it for --policy.

    Examples:
      nwsim tune expert --box my_box.toml
      nwsim tune skilled --variant hard --players 3 --save hard.json
      nwsim tune my_idea.py --budget 500000
    """

    COMMAND = FUNCTION = "tune"
    FIELDS = {
        "policies": Field("[POLICY]", "Anything that {policy} takes.", positional=True),
        "budget": Field("N", "Games to tune on. By default a few minutes' worth."),
        "save": Field("FILE", "The .json file to write. By default tuned.json."),
    }
    WITHOUT = ("seat",)

    def __init__(
        self,
        *policies: PathLike,
        budget: int | str | None = None,
        save: PathLike | None = None,
        **options: Unpack[Options],
    ) -> None:
        """Fits a policy to a box and saves it. The results set it against the original.

        Args:
            policies: One policy, as a name or a file. By default `skilled`.
            budget: How many games to tune on. `games` is the number of new ones to confirm on.
            save: A new file ending in .json, to pass as a policy. By default tuned.json, or the
                next free name. The results' `as_json()["file"]` has it.
        """
        options["policy"] = [*policies, *listed(options.get("policy"))]
        super().__init__(options, budget=budget)
        self.budget, self.save = budget, save


REQUEST = TuneRequest
