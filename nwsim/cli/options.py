"""The options that all commands that play games share.

Numbers come in as text, so that the command and its Python twin read and refuse them alike.
"""

from typing import Annotated, Any

import typer


def option(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=help, show_default=False)


Players = Annotated[
    list[str] | None, option("--players", "N[,N]", "Player counts, from 1 to 3. By default 2,3.")
]
Heroes = Annotated[
    list[str] | None,
    option(
        "--heroes",
        "NAMES",
        "Who plays, in turn order, as in keelin,wilko; or 'all' for every pair. "
        "The heroes are keelin, vladimir and wilko. Repeatable.",
    ),
]
Games = Annotated[
    str | None, option("--games", "N", "Games for each row. By default a few seconds' worth.")
]
Seed = Annotated[str | None, option("--seed", "S", "Fixes every game. By default 0.")]
Jobs = Annotated[str | None, option("--jobs", "J", "Cores to use. By default all.")]
Scheduler = Annotated[
    str | None,
    option("--scheduler", "ADDRESS", "Play on this Dask cluster, as in tcp://host:8786."),
]
Policies = Annotated[
    list[str] | None,
    option(
        "--policy",
        "P",
        "How the team plays: expert, skilled (the default), family, casual, novice, random, three "
        "names as movement/crossroads/sharing, a .py file, or a .json file from nwsim tune. "
        "Parameters follow a colon, as in family:skill=0.3 or expert:effort=high. Repeatable.",
    ),
]
Seats = Annotated[
    list[str] | None,
    option(
        "--seat",
        "HERO=P",
        "A policy of its own for one hero's turns, as in keelin=skilled. Repeatable.",
    ),
]
BoxFile = Annotated[
    str | None, option("--box", "FILE", "Your own box, laid over the standard one.")
]
BoxFiles = Annotated[
    list[str] | None,
    option("--box", "FILE", "Your own box, laid over the standard one. Repeatable."),
]
Start = Annotated[
    str | None, option("--from", "FILE", "Begin every game at the position in this file.")
]
Settings = Annotated[
    list[str] | None,
    option(
        "--set",
        "KEY=VALUE",
        "One box value, as in cards.skull=2. KEY+=N and KEY-=N are relative. Repeatable.",
    ),
]
Variants = Annotated[
    list[str] | None,
    option(
        "--variant",
        "V",
        "A built-in variant (see nwsim variants) or a file; a+b combines them. Repeatable, "
        "each with its own rows after those of the plain box.",
    ),
]
Out = Annotated[
    str | None,
    option("--out", "DIR", "Store the study here. The same command goes on from what is stored."),
]
ChartFile = Annotated[
    str | None, option("--chart", "FILE", "Save the main chart as .png, .svg or .pdf.")
]
Details = Annotated[
    bool,
    typer.Option("--details", help="Also show what games are like, and what heroes and cards do."),
]
Json = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
