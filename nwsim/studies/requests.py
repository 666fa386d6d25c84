"""What a user asks of an analysis. This module loads no engine, so that help is instant.

An option is declared once, as an annotated field of a request. Its flag, its Python keyword, its
help, its part in the command line and what a study stores of it all follow from that field.
"""

from __future__ import annotations

import inspect
import os
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from inspect import Parameter
from typing import TYPE_CHECKING, Any, ClassVar

from nwsim.command_lines import flags_for, shell_word
from nwsim.errors import Option, suggestion
from nwsim.quantities import DEFAULT_SEED, MAX_GAMES, MAX_SEED, listed, read_count, read_language

if TYPE_CHECKING:
    from nwsim.ai.teams import Seats
    from nwsim.box.layers import Settings
    from nwsim.play.parties import Heroes, Party, Players
    from nwsim.play.setups import Boxes, Policies, StartSource, Variants
    from nwsim.studies.expectations import Band

PathLike = str | os.PathLike[str]
Rate = float | str | None
Vary = str | Iterable[str] | Mapping[str, str | Iterable[Any]]


@dataclass(frozen=True)
class Field:
    metavar: str  # empty for a switch
    help: str  # {games} stands for that option, as the front end spells it
    python: str = ""  # what the function's docstring says in place of the help
    default: object = None
    read: Callable[[Option, Any], object] | None = None  # checks a value, and gives the one to use
    many: bool = False
    kw_only: bool = True  # in Python
    is_argument: bool = False  # it has no flag
    adds_to: str = ""  # the option that an argument is short for
    in_shell: bool = True
    changes_figures: bool = True  # if not, it is neither in the command line nor stored
    stored: bool = True  # a study goes on only with the same value
    annotation: object = None

    def help_with(self, spell: Callable[[str], str], text: str = "") -> str:
        return re.sub(r"\{(\w+)\}", lambda option: spell(option[1]), text or self.help)

    def parameter(self, name: str) -> Parameter:
        if self.is_argument:
            kind = Parameter.VAR_POSITIONAL if self.many else Parameter.POSITIONAL_OR_KEYWORD
            return Parameter(name, kind, annotation=self.annotation)
        how = Parameter.KEYWORD_ONLY if self.kw_only else Parameter.POSITIONAL_OR_KEYWORD
        return Parameter(name, how, default=self.default, annotation=self.annotation)


def option(metavar: str, help: str, **details: Any) -> Any:
    """`details` are those of `Field`."""
    return Field(metavar, help, **details)


def switch(help: str, default: bool = False, **details: Any) -> Any:
    return Field("", help, default=default, **details)


def argument(metavar: str, help: str, **details: Any) -> Any:
    return Field(metavar, help, is_argument=True, stored=False, **details)


class Declared:
    """Gathers the fields of a class. Only those that were given become an instance's own."""

    FIELDS: ClassVar[Mapping[str, Field]] = {}
    WITHOUT: ClassVar[Sequence[str]] = ()  # the inherited options that it does not take

    def __init_subclass__(cls) -> None:
        own = {}
        for name, annotation in inspect.get_annotations(cls).items():
            if isinstance(field := vars(cls).get(name), Field):
                own[name] = replace(field, annotation=annotation)
                setattr(cls, name, field.default)
        inherited = {k: v for k, v in cls.FIELDS.items() if k not in (*own, *cls.WITHOUT)}
        cls.FIELDS = own | inherited

    def __init__(self, *args: Any, **keywords: Any) -> None:
        for name in keywords.keys() - self.FIELDS:
            raise TypeError(f"unknown option {name!r}.{suggestion(name, self.FIELDS)}")
        given = self.signature().bind(*args, **keywords).arguments
        self.given = {name: _reusable(value) for name, value in given.items() if value is not None}
        for name, field in self.FIELDS.items():
            if field.is_argument and field.many:
                self.given[name] = [each for some in given.get(name, ()) for each in listed(some)]
            if field.adds_to:
                usual = listed(self.given.get(field.adds_to))
                self.given[field.adds_to] = [*self.given.pop(name), *usual]
        for name, value in self.given.items():
            read = self.FIELDS[name].read
            setattr(self, name, read(Option(name), value) if read else value)
        self.settle()

    def settle(self) -> None:
        """Checks the options against each other, and works out what follows from them."""

    @classmethod
    def signature(cls) -> inspect.Signature:
        return inspect.Signature([field.parameter(name) for name, field in cls.FIELDS.items()])


class Request(Declared):
    """The options that all analyses share. A subclass gives a command and its Python function.

    The subclass's docstring is the help of both.
    """

    COMMAND: ClassVar[str]
    FUNCTION: ClassVar[str]
    RETURNS: ClassVar[str]  # what to look at in the function's results

    players: Players = option(
        "N[,N]",
        "Player counts, from 1 to 3, or 4 if the box has a fourth hero. By default 2,3.",
        python="A player count or a list of them. By default 2 and 3.",
        many=True,
    )
    heroes: Heroes = option(
        "NAMES",
        "Who plays, in turn order, as in keelin,wilko; or 'all' for every pair. "
        "The heroes are keelin, vladimir, wilko and the box's own. Repeatable.",
        many=True,
    )
    games: int | None = option(
        "N",
        "Games for each row. By default a few seconds' worth.",
        read=partial(read_count, least=1, most=MAX_GAMES),
    )
    seed: int = option(
        "S",
        "Fixes every game. By default 0.",
        default=DEFAULT_SEED,
        read=partial(read_count, least=0, most=MAX_SEED),
    )
    jobs: int | str | None = option("J", "Cores to use. By default all.", changes_figures=False)
    scheduler: str | None = option(
        "ADDRESS", "Play on this Dask cluster, as in tcp://host:8786.", changes_figures=False
    )
    policy: Policies = option(
        "P",
        "How the team plays: expert, skilled (the default), family, casual, novice, random, three "
        "names as movement/crossroads/sharing, a .py file, or a .json file from nwsim tune. "
        "Parameters follow a colon, as in family:skill=0.3 or expert:effort=high. Repeatable.",
        python="A team such as 'casual' or 'nearest/never/selfish', a plug-in file, a function, "
        "what `nwsim.team` returns, or a list of those.",
        many=True,
    )
    seat: Seats = option(
        "HERO=P",
        "A policy of its own for one hero's turns, as in keelin=skilled. Repeatable.",
        python="Heroes who play otherwise than {policy}, as in {'keelin': 'skilled'}.",
        many=True,
    )
    box: Boxes = option("FILE", "Your own box, laid over the standard one. Repeatable.", many=True)
    variant: Variants = option(
        "V",
        "A built-in variant (see nwsim variants) or a file; a+b combines them. Repeatable, "
        "each with its own rows after those of the plain box.",
        many=True,
    )
    set: Settings | None = option(
        "KEY=VALUE",
        "One box value, as in cards.skull=2. KEY+=N and KEY-=N are relative. Repeatable.",
        python="Box values by dotted key, such as {'cards.skull': 2, 'cards.vega': '+=1'}.",
        many=True,
    )
    start: StartSource = option(
        "FILE",
        "Begin every game at the position in this file.",
        python="A `Position` or its file, at which every game begins.",
    )
    out: PathLike | None = option(
        "DIR",
        "Store the study here. The same command goes on from what is stored.",
        changes_figures=False,
    )
    details: bool = switch(
        "Also show what games are like, and what heroes and cards do.", changes_figures=False
    )
    keep_games: bool = switch(
        "False keeps only the summary, in constant memory.",
        default=True,
        in_shell=False,
        changes_figures=False,
    )
    lang: str | None = option(  # the shell has it for every command, and reads it first
        "en|nl",
        "The language of tables, charts and errors: 'en' or 'nl'.",
        read=lambda _, given: read_language(given),
        in_shell=False,
        changes_figures=False,
    )

    def settle(self) -> None:
        self.analysis = self.COMMAND  # the name of the one that answers it
        self.command_line = self._command_line()
        # These come from an experiment file.
        self.name: str | None = None
        self.question: str | None = None
        self.parties: Sequence[Party] = ()
        self.bands: Sequence[Band] = ()

    @property
    def options(self) -> dict[str, Any]:
        """The shared options that were given, to pass on to another request."""
        return {name: value for name, value in vars(self).items() if name in Request.FIELDS}

    @property
    def stored(self) -> dict[str, object]:
        """Its own options that a study keeps. The shared ones are in the study's rows.

        None is left out, so a new option without a default lets older studies go on.
        """
        own = {name: field for name, field in self.FIELDS.items() if name not in Request.FIELDS}
        kept = (name for name, field in own.items() if field.stored and field.changes_figures)
        given = {name: value for name in kept if (value := getattr(self, name)) is not None}
        return given | ({"expect": self.bands} if self.bands else {})

    def _command_line(self) -> str | None:
        """None if a policy, a position or a game was made in Python, since no command gives it."""
        words, flags = list[object](), dict[str, object]()
        for name, field in self.FIELDS.items():
            if (value := self.given.get(name)) is None or not field.changes_figures:
                continue
            if field.is_argument:
                words += value if field.many else [value]
            elif field.many or not isinstance(value, list | tuple):
                flags[name] = value
            else:
                flags[name] = ",".join(map(str, value))
        seated = self.seat.values() if isinstance(self.seat, Mapping) else ()
        if not all(isinstance(each, str | os.PathLike | None) for each in (*words, self.start)):
            return None
        if any(map(_is_made_in_python, [*listed(self.policy), *seated])):
            return None
        typed = [*map(str, words), *flags_for(flags)]
        return " ".join(["nwsim", self.COMMAND, *map(shell_word, typed)])

    @classmethod
    def docstring(cls) -> str:
        """That of the Python function: the command's help, with keywords in place of flags."""
        prose = (inspect.getdoc(cls) or "").partition("Examples:")[0].strip()
        lines = [re.sub(r"--([\w-]+)", lambda flag: f"`{flag[1].replace('-', '_')}`", prose)]
        lines += ["", "Args:"]
        for name, field in cls.FIELDS.items():
            text = f"{name}: {field.help_with('`{}`'.format, field.python)}"
            lines += textwrap.wrap(text, 92, initial_indent=" " * 4, subsequent_indent=" " * 8)
        return "\n".join([*lines, "", "Returns:", f"    {cls.RETURNS}", _RAISES])


_RAISES = """
Raises:
    InputError: An option or the box is not valid. Nothing has been played.
    PolicyError: A policy raised an exception or chose an illegal action.
    RuntimeError: The disk is full, or a worker process or the scheduler was lost.
"""


def _is_made_in_python(policy: object) -> bool:
    return callable(policy) or getattr(policy, "argument", None) == ""


def _reusable(value: Any) -> Any:
    """With lists in place of generators and arrays, since options are read more than once."""
    if isinstance(value, Mapping):
        return {key: _reusable(item) for key, item in value.items()}
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(value) if isinstance(value, Iterator) else value
