"""Is one policy, player count or variant better than another?"""

from typing import TYPE_CHECKING, Unpack

from nwsim.quantities import listed
from nwsim.studies.requests import Field, Options, Rate, Request

if TYPE_CHECKING:
    from nwsim.ai.teams import TeamSource


class CompareRequest(Request):
    """Set policies, player counts or variants against the first, on the same seeds.

    Examples:
      nwsim compare casual skilled
      nwsim compare skilled my_idea.py --until-decided
      nwsim compare --by players --policy casual
      nwsim compare --by variant --variant fewer_skulls --variant extra_life
    """

    COMMAND = FUNCTION = "compare"
    FIELDS = {
        "policies": Field(
            "[A B C ...]", "The policies. The first is the baseline.", many=True, positional=True
        ),
        "by": Field("WHAT", "What to compare: policy (the default), players or variant."),
        "until_decided": Field(
            "",
            "Play until each difference has a known sign, or is known to be under the margin. "
            "{games} is then the most to play.",
        ),
        "margin": Field("RATE", "A difference too small to matter. By default 0.5%."),
    }

    def __init__(
        self,
        *policies: "TeamSource",
        by: str | None = None,
        until_decided: bool = False,
        margin: Rate = None,
        **options: Unpack[Options],
    ) -> None:
        """Sets rows against the first on the same seeds. See `differences` in the results.

        Args:
            policies: Each as `simulate` takes one.
            by: What to set against each other: "policy" (the default), "players" or "variant".
            until_decided: Play until each difference has a known sign, or is known to be under
                the margin. `games` is then the most to play.
            margin: A difference in win rate that is too small to matter. By default 0.005.
        """
        given = (*policies, options.get("policy"))
        options["policy"] = [each for some in given for each in listed(some)]
        super().__init__(options, by=by, until_decided=until_decided, margin=margin)
        self.by, self.until_decided, self.margin = by or "policy", until_decided, margin


REQUEST = CompareRequest
