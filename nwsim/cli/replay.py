from typing import Annotated

import typer

from nwsim.cli import EXIT_FAILED, options
from nwsim.cli.output import print_error, print_json, prints_aside
from nwsim.user_files import REPLAY_PAGE, check_output
from nwsim.views.terminal import print_sheet

Game = Annotated[
    str, options.option("--game", "K", "Which game of the run, counted from 0. By default 0.")
]
Find = Annotated[
    str | None,
    options.option(
        "--find",
        "OUTCOME",
        "Take the first game, from --game on, that ends in win, all_dead, out_of_cards or stalled. "
        "Exits with 1 if there is none.",
    ),
]
Html = Annotated[
    str | None,
    options.option("--html", "FILE", "In place of the story, write a page that shows the game."),
]
Estimate = Annotated[
    bool,
    typer.Option("--estimate", help="Show expert's estimate of the chance to win, turn by turn."),
]
Games = Annotated[
    str | None,
    options.option("--games", "N", "The length of the run, which bounds --game and --find."),
]
Variants = Annotated[
    list[str] | None,
    options.option("--variant", "V", "A built-in variant or a file, laid over the box."),
]


def replay(
    game: Game = "0",
    find: Find = None,
    html: Html = None,
    estimate: Estimate = False,
    seed: options.Seed = None,
    players: options.Players = None,
    heroes: options.Heroes = None,
    policy: options.Policies = None,
    box: options.BoxFile = None,
    variant: Variants = None,
    settings: options.Settings = None,
    games: Games = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Tell one game of a run, turn by turn.

    Give the options of the run. If they make several rows, this replays the first.

    \b
    Examples:
      nwsim replay --players 3 --seed 7 --game 12
      nwsim replay --players 2 --policy casual --find win
      nwsim replay --players 3 --policy expert --estimate
      nwsim replay --players 3 --box my_box.toml --html game.html
    """
    from nwsim.api import replays
    from nwsim.games.replay import NoSuchGame
    from nwsim.views.replay.story import closing_lines

    if html is not None:
        check_output(html, REPLAY_PAGE)
    try:
        with prints_aside():
            played = replays.replay(
                game,
                find=find,
                estimate=estimate,
                seed=seed,
                players=players,
                heroes=heroes,
                policy=policy,
                box=box,
                variant=variant,
                set=settings,
                games=games,
                jobs=jobs,
                scheduler=scheduler,
            )
    except NoSuchGame as error:
        print_error(str(error))
        raise typer.Exit(EXIT_FAILED) from None
    if html is not None:
        played.save_html(html)
    if as_json:
        print_json(played.as_json())
    elif html is not None:
        print_sheet([f"Wrote {html}. Open it in a browser.", *closing_lines(played)])
    else:
        print(played)
