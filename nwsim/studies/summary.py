"""The figures that every analysis gives, as typed values. Their fields are the keys of the JSON."""

import json
from collections.abc import Callable, Sequence
from typing import Any, TypedDict, TypeVar

import msgspec

from nwsim.engine.state import OUTCOMES
from nwsim.language import ENGLISH, language
from nwsim.play.setups import PARAMETER

Json = dict[str, Any]
T = TypeVar("T")
OF_LANGUAGE = ("language", "translations")


class Data(msgspec.Struct, omit_defaults=True):
    """A field that has its default value is left out of the JSON."""


class Labels(Data):
    """What names a set-up."""

    players: int
    heroes: list[str]
    variant: str
    set: dict[str, Any]
    policy: str


class Pace(Data):
    turn_seconds: int
    fight_seconds: int
    assumed: bool


class Figures(Data):
    mean: float
    median: float
    p90: float  # 9 games in 10 stay within it


class Spread(Figures):
    """Of all games, and of the wins and the losses if there are any."""

    wins: Figures | None = None
    losses: Figures | None = None


class Experience(Data):
    minutes: Spread
    fights: Spread
    dead_spell: Spread
    quiet_spell: Spread


class ByEnding(Data):
    """How many games had a value of 0, 1, 2 and so on."""

    wins: list[int]
    losses: list[int]
    stalled: list[int]


class RowFigures(Labels):
    games: int
    wins: int
    win_rate: float
    ci_low: float
    ci_high: float
    mean_turns: float
    mean_monsters_defeated: float
    outcomes: dict[str, int]
    arguments: str | None
    means: dict[str, float] = msgspec.field(default_factory=dict)  # of any further measures
    experience: Experience | None = None
    pace: Pace | None = None  # on which its minutes rest

    def mean_by_measure(self) -> dict[str, float]:
        usual = {"turns": self.mean_turns, "monsters_defeated": self.mean_monsters_defeated}
        return usual | self.means


class Course(Data):
    """As each turn begins: the games still going, and their mean lives and pile."""

    games: list[int]
    lives: list[float]
    pile: list[float]


class Detail(Data):
    """What lies beyond the win rate, for one row."""

    row: int
    close_wins: int
    deaths_by_skull: int
    cards: dict[str, dict[str, float]]  # means a game, by card and then by count
    heroes: dict[str, dict[str, float]]
    course: Course
    lengths: dict[str, list[int]]  # by outcome: the games that ended after 0, 1, 2 ... turns
    wins_by_lives: list[int]
    wins_by_pile: list[int]
    distributions: dict[str, ByEnding] = msgspec.field(default_factory=dict)  # of its experience
    pace: Pace | None = None
    deaths_by_ability: int = 0


class StartNote(Data):
    """The position that the games began at, and how much of it was drawn anew for each."""

    file: str | None
    turn: str
    pile_is_given: bool
    unknown_cards: int
    unknown_monster_cards: int
    unknown_tokens: int


class Summary(Data, kw_only=True):
    """What was played, and its rows. Each analysis adds its own fields in a subclass."""

    rows: list[RowFigures] = msgspec.field(name="results")
    details: list[Detail] | None = None  # if they were asked for
    unfinished: bool = False
    equal_rows: list[list[int]]  # the groups of rows that are the same game by construction
    analysis: str
    name: str | None = None
    question: str | None = None
    box: str
    position: StartNote | None = None
    assumed: list[str]
    open_readings: list[str] = msgspec.field(default_factory=list)  # which the box does not answer
    seed: int
    command: str | None
    # The JSON is the same in any language, so a folder has these two in its manifest.
    language: str = ENGLISH
    translations: dict[str, str] = msgspec.field(default_factory=dict)  # of the JSON's own texts

    def local(self, english: str) -> str:
        """One of the JSON's texts, in the language at hand if the study has it so."""
        return self.translations.get(english, english) if language() == self.language else english

    def mend(self, boxes_played: Callable[[], Sequence[Json]]) -> None:
        """Fills in what an older nwsim did not store, from the values of each row's box."""

    def size(self) -> tuple[int, ...]:
        """Tells the longer of two runs of one study."""
        games = [row.games for row in self.rows]
        return max(games, default=0), sum(games)

    def as_json(self) -> Json:
        document = to_json(self)
        kept = {key: value for key, value in document.items() if key not in OF_LANGUAGE}
        return {"results": kept.pop("results"), **kept}


class SummaryFields(TypedDict):
    """What a study fills in of a `Summary`, so that mypy checks the call that makes an answer."""

    rows: list[RowFigures]
    details: list[Detail] | None
    equal_rows: list[list[int]]
    analysis: str
    name: str | None
    question: str | None
    box: str
    position: StartNote | None
    assumed: list[str]
    open_readings: list[str]
    seed: int
    command: str | None
    language: str
    translations: dict[str, str]


class Lazy(Sequence[T]):
    """Each item is made when it is asked for, so that those of a large sweep need no memory."""

    def __init__(self, make: Callable[[Any], T], sources: Sequence[Any]) -> None:
        self._make, self._sources = make, sources

    def __len__(self) -> int:
        return len(self._sources)

    def __getitem__(self, index: Any) -> Any:
        found = self._sources[index]
        return Lazy(self._make, found) if isinstance(index, slice) else self._make(found)


def to_json(value: object) -> Any:
    """Just as it would be read back: with lists for tuples, and Python's numbers for NumPy's."""
    # Not by msgspec's encoder, which refuses a file name that is not valid Unicode.
    text = json.dumps(msgspec.to_builtins(value, enc_hook=_plain))
    return json.loads(text, parse_constant=lambda _: None)


def _plain(value: Any) -> object:
    return list(value) if isinstance(value, Lazy) else value.item()


def from_json(document: object, kind: type[T]) -> T:
    """Raises `msgspec.ValidationError` if it does not fit."""
    return msgspec.convert(document, kind)


def flat_row(row: Json) -> Json:
    """A row of the JSON as a row of a table."""
    nested = "outcomes", "arguments", "means", "experience", "pace"
    flat = {key: row[key] for key in row if key not in nested}
    flat |= {key: value for key, value in row.get("set", {}).items() if key.startswith(PARAMETER)}
    if "heroes" in flat:
        flat["heroes"] = ",".join(flat["heroes"])
    flat |= {f"mean_{name}": mean for name, mean in row.get("means", {}).items()}
    for name, spread in row.get("experience", {}).items():
        flat |= {f"{figure}_{name}": spread[figure] for figure in Figures.__struct_fields__}
    if "outcomes" in row:
        flat |= {outcome: row["outcomes"][outcome] for outcome in OUTCOMES[1:]}
    return flat
