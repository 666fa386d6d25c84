from typing import Annotated

import typer

from nwsim.cli import options
from nwsim.cli.output import show

Teams = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="A B [C ...]", help="The policies. The first is the baseline.", show_default=False
    ),
]
UntilDecided = Annotated[
    bool,
    typer.Option(
        "--until-decided",
        help="Play until each difference has a known sign, or is known to be under the margin. "
        "--games is then the most to play.",
    ),
]
Margin = Annotated[
    str | None,
    options.option("--margin", "RATE", "A difference too small to matter. By default 0.5%."),
]


def compare(
    teams: Teams = None,
    until_decided: UntilDecided = False,
    margin: Margin = None,
    players: options.Players = None,
    heroes: options.Heroes = None,
    games: options.Games = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    policy: options.Policies = None,
    box: options.BoxFile = None,
    settings: options.Settings = None,
    as_json: options.Json = False,
) -> None:
    """Set policies against the first, on the same seeds.

    \b
    Examples:
      nwsim compare casual skilled
      nwsim compare skilled my_idea.py --until-decided
      nwsim compare skilled skilled/never/skilled skilled/skilled/selfish --players 3
      nwsim compare casual casual:slips=0.2 --json
    """
    from nwsim import api

    show(
        lambda: api.compare(
            *(teams or []),
            *(policy or []),
            until_decided=until_decided,
            margin=margin,
            players=players,
            heroes=heroes,
            games=games,
            seed=seed,
            jobs=jobs,
            box=box,
            set=settings,
            keep_games=False,
        ),
        as_json,
    )
