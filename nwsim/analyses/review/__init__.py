"""Was it bad luck, and what should the team have done?"""

import os
from typing import TYPE_CHECKING, Unpack

from nwsim.command_lines import command_line, shell_word
from nwsim.studies.requests import Field, Options, PathLike, Request

if TYPE_CHECKING:
    from nwsim.games.replay import PlayedGame


class ReviewRequest(Request):
    """Split a game's result into its starting chance, luck and decisions, and list the mistakes.

    A mistake is confirmed by playing both plans out. --policy plays on after them.

    Examples:
      nwsim replay --players 2 --policy casual --find all_dead --save game.json
      nwsim review game.json
      nwsim review game.json --html review.html
    """

    COMMAND = FUNCTION = "review"
    FIELDS = {
        "game": Field("GAME", "A record, as nwsim replay {save} writes it.", positional=True),
        "html": Field("FILE", "Also write the replay as a page, with the mistakes marked."),
    }
    WITHOUT = ("players", "heroes", "box", "variant", "set", "start", "out", "details")

    def __init__(
        self,
        game: "PathLike | PlayedGame",
        *,
        html: PathLike | None = None,
        **options: Unpack[Options],
    ) -> None:
        """Reviews a replay or a game record. See `shares`, `mistakes` and `plot()`.

        Args:
            html: A file for the replay as a page, with the mistakes marked.

        Of the options of `simulate` it takes `games`, `seed`, `policy`, `jobs` and `scheduler`,
        for the rollouts that confirm a mistake.
        """
        super().__init__(options)
        self.game, self.html, self.command_line = game, html, None
        if isinstance(game, str | os.PathLike):
            self.command_line = command_line(f"review {shell_word(str(game))}", self.options)


REQUEST = ReviewRequest
