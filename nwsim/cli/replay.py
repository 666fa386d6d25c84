import sys
from typing import Annotated, Any

import typer

from nwsim.cli import EXIT_FAILED, options
from nwsim.cli.output import print_error, print_json, prints_aside
from nwsim.command_lines import shell_word
from nwsim.errors import InputError, PolicyError
from nwsim.language import tr
from nwsim.user_files import GAME_RECORD, REPLAY_PAGE, check_output, user_path
from nwsim.views.sheet import print_sheet

_OF_THE_RUN = ("seed", "players", "heroes", "policy", "seat", "box", "set", "start")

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


Record = Annotated[
    str | None,
    typer.Argument(
        metavar="[GAME]", help="A record to tell, in place of playing.", show_default=False
    ),
]
Save = Annotated[
    str | None,
    options.option(
        "--save", "FILE", "In place of the story, write the game's record, for nwsim review."
    ),
]


@options.taking(options.shared(*_OF_THE_RUN, "jobs", "scheduler"))
def replay(
    record: Record = None,
    game: Game = "0",
    find: Find = None,
    html: Html = None,
    save: Save = None,
    estimate: Estimate = False,
    variant: Variants = None,
    games: Games = None,
    as_json: options.Json = False,
    **run: Any,
) -> None:
    """Tell one game of a run, turn by turn.

    Give the options of the run. If they make several rows, this replays the first.

    \b
    Examples:
      nwsim replay --players 3 --seed 7 --game 12
      nwsim replay --players 2 --policy casual --find win
      nwsim replay --players 3 --policy expert --estimate
      nwsim replay --players 3 --box my_box.toml --html game.html
      nwsim replay --players 2 --policy casual --save game.json
    """
    from nwsim.api import replays
    from nwsim.games.replay import NoSuchGame
    from nwsim.views.replay.story import closing_lines

    for file, kind in ((html, REPLAY_PAGE), (None if record else save, GAME_RECORD)):
        if file is not None:
            check_output(file, kind)
    if (
        html is not None
        and save is not None
        and user_path(html).resolve() == user_path(save).resolve()
    ):
        raise InputError(tr("--html and --save name the same file."))
    run |= {"find": find, "variant": variant, "games": games}
    chooses_a_game = any(run[name] for name in (*_OF_THE_RUN, "find", "variant", "games"))
    if record is not None and (chooses_a_game or game != "0"):
        raise InputError(
            tr("{record} holds its own game. Leave out the options that choose one.", record=record)
        )
    failure = None
    try:
        with prints_aside():
            if record is None:
                played = replays.replay(game, estimate=estimate, **run)
            else:
                played = replays.open_game(record, estimate=estimate)
    except NoSuchGame as error:
        print_error(str(error))
        raise typer.Exit(EXIT_FAILED) from None
    except PolicyError as error:
        if error.replay is None:
            raise
        played, failure = error.replay, error
    written = []
    if html is not None:
        played.save_html(html)
        written.append(tr("Wrote {html}. Open it in a browser.", html=html))
    if save is not None and not failure:
        played.save(save)
        written.append(
            tr(
                "Wrote {file}. To see what decided it: nwsim review {argument}",
                file=save,
                argument=shell_word(save),
            )
        )
    if as_json:
        print_json(played.as_json())
    elif written:
        print_sheet([*written, *closing_lines(played)])
    else:
        print(played)
    if failure:
        print(
            tr("\nThe position at the failure. {position}", position=played.position()),
            file=sys.stderr if as_json else None,
        )
        raise failure
