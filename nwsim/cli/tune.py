from typing import Annotated

import typer

from nwsim.cli.options import option
from nwsim.cli.playing import Shared, plays

Policy = Annotated[
    str | None,
    typer.Argument(metavar="[POLICY]", help="Anything that --policy takes.", show_default=False),
]
Budget = Annotated[
    str | None, option("--budget", "N", "Games to tune on. By default a few minutes' worth.")
]
Save = Annotated[
    str | None, option("--save", "FILE", "The .json file to write. By default tuned.json.")
]


@plays
def tune(shared: Shared, team: Policy = None, budget: Budget = None, save: Save = None) -> None:
    """Fit a policy to your box, confirm the gain on --games new games, and save it for --policy.

    \b
    Examples:
      nwsim tune expert --box my_box.toml
      nwsim tune skilled --variant hard --players 3 --save hard.json
      nwsim tune my_idea.py --budget 500000
    """
    shared.show(shared.play("tune", *([team] if team else []), budget=budget, save=save))
