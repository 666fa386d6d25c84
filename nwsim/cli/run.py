from typing import Annotated

from nwsim.cli import options
from nwsim.cli.output import show

Precision = Annotated[
    str | None,
    options.option(
        "--precision",
        "WIDTH",
        "In place of --games: play until the 95% interval is at most this wide from end to end, "
        "as in 0.2%.",
    ),
]


def run(
    players: options.Players = None,
    heroes: options.Heroes = None,
    games: options.Games = None,
    precision: Precision = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    policy: options.Policies = None,
    box: options.BoxFile = None,
    settings: options.Settings = None,
    as_json: options.Json = False,
) -> None:
    """Play games and print the win rate.

    \b
    Examples:
      nwsim run --players 2 --games 100000
      nwsim run --policy novice --policy skilled
      nwsim run --heroes all --precision 0.5%
      nwsim run --set cards.skull-=2 --set rules.hand_limit=5
      nwsim run --box my_box.toml --json
    """
    from nwsim import api

    show(
        lambda: api.simulate(
            players=players,
            heroes=heroes,
            games=games,
            precision=precision,
            seed=seed,
            jobs=jobs,
            policy=policy,
            box=box,
            set=settings,
            keep_games=False,
        ),
        as_json,
    )
