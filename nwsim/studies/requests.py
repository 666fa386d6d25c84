"""What a user asks of an analysis. This module loads no engine, so that help is instant."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypedDict

from nwsim.command_lines import command_line
from nwsim.errors import suggestion
from nwsim.quantities import read_games, read_language, read_seed

if TYPE_CHECKING:
    from nwsim.ai.seats import Seats
    from nwsim.box.layers import Settings
    from nwsim.play.setups import Boxes, Heroes, Party, Players, Policies, StartSource, Variants

PathLike = str | os.PathLike[str]
Rate = float | str | None
Vary = str | Iterable[str] | Mapping[str, str | Iterable[Any]]


class Options(TypedDict, total=False):
    """Those that every request takes."""

    players: "Players"
    heroes: "Heroes"
    games: int | str | None
    seed: int | str | None
    jobs: int | str | None
    scheduler: str | None
    policy: "Policies"
    seat: "Seats"
    box: "Boxes"
    variant: "Variants"
    set: "Settings | None"
    start: "StartSource"
    out: PathLike | None
    keep_games: bool
    details: bool
    lang: str | None


class Field(NamedTuple):
    """How a front end asks for one of a request's own options."""

    metavar: str  # empty for a switch
    help: str  # {games} stands for that option's name
    many: bool = False
    positional: bool = False


VARY = Field(
    "KEY=VALUES", "A key and its values, as in cards.skull=0..6 or cards.skull=0,2,4.", many=True
)


class Request:
    """A subclass gives both a command and its Python function.

    The class's docstring and `FIELDS` make the command. `__init__` is the function's signature
    and docstring.
    """

    COMMAND: ClassVar[str]
    FUNCTION: ClassVar[str]
    FIELDS: ClassVar[Mapping[str, Field]] = {}
    WITHOUT: ClassVar[Sequence[str]] = ()  # the shared options that it does not take

    def __init__(self, options: Options, **own: Any) -> None:
        """`own` are the options that go in the command line which plays the study again."""
        shared = [name for name in Options.__annotations__ if name not in self.WITHOUT]
        for name in options:
            if name not in shared:
                raise TypeError(
                    f"unknown option {name!r}.{suggestion(name, [*shared, *self.FIELDS])}"
                )
        self.options: Options = reusable(options)
        self.language = read_language(options.get("lang"))  # None leaves it as it is
        self.seed, self.games = read_seed(options.get("seed")), read_games(options.get("games"))
        self.analysis = self.COMMAND  # the name of the one that answers it
        self.command_line = command_line(self.COMMAND, {**own, **self.options})
        # These come from an experiment file.
        self.name: str | None = None
        self.question: str | None = None
        self.parties: Sequence[Party] = ()


def reusable(value: Any) -> Any:
    """With lists in place of generators and arrays, since options are read more than once."""
    if isinstance(value, Mapping):
        return {key: reusable(item) for key, item in value.items()}
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(value) if isinstance(value, Iterator) else value
