"""An experiment file: reading it, the analysis that it asks for, and an estimate of its size."""

import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypedDict, cast

from nwsim.ai.policy import Team
from nwsim.ai.teams import read_seats, team_for
from nwsim.ai.tuned_files import split_file
from nwsim.analyses import analysis_named
from nwsim.analyses.requests import (
    CompareRequest,
    ExperimentRequest,
    RunRequest,
    SensitivityRequest,
)
from nwsim.box import values
from nwsim.box.contents import STANDARD, Box, open_box
from nwsim.box.files import line_of, read_toml
from nwsim.box.layers import read_format, settings_layer
from nwsim.box.problems import Problem, Problems
from nwsim.box.spelling import plain_key
from nwsim.box.start_files import read_start
from nwsim.box.starts import Start
from nwsim.box.variants import variant_for
from nwsim.command_lines import assignments
from nwsim.errors import InputError, Option, notice, quote, unknown
from nwsim.language import msg, tr
from nwsim.play.chunks import chunk_of, play_chunk
from nwsim.play.parties import Party, parties_for
from nwsim.play.setups import Setup
from nwsim.quantities import listed, read_games, read_number, read_rate, read_seed
from nwsim.studies.expectations import MEASURES, WIN_RATE, Band, names_of
from nwsim.studies.requests import Request
from nwsim.studies.running import Analysis
from nwsim.studies.summary import RowFigures
from nwsim.user_files import user_path

ANALYSES = ("run", "by_policy", "by_players", "by_variant", "sensitivity", "assumed")
EXPECT, MOST_IN_A_BAND = "expect", 100_000
TIMED_SECONDS, FEWEST_TIMED_GAMES, MOST_TIMED_GAMES = 0.2, 3, 100  # for each row


class Keys(TypedDict, total=False):
    """Those of an experiment file, as they have been read."""

    name: str
    question: str
    analysis: str
    parties: list[Party]  # from its players and heroes
    variants: list[str]
    policies: list[Team]
    seats: dict[str, Team]
    games: int
    seed: int
    box: Box
    start: Start
    set: list[str]
    expect: list[Band]


class Estimate(TypedDict):
    results: list[RowFigures]  # none, but the JSON of every command has this key
    name: str | None
    question: str | None
    rows: int
    games: int
    seconds: float
    jobs: int


def analysis_in_file(request: ExperimentRequest) -> Analysis[Any]:
    """The request's options replace the file's, but for its settings, which add up."""
    own = _read_keys(path := user_path(request.file))
    more = assignments(request.set) if isinstance(request.set, dict) else listed(request.set)
    options = {
        "games": own.get("games"),
        "seed": own.get("seed"),
        "policy": own.get("policies"),
        "seat": own.get("seats"),
        "variant": own.get("variants"),
        "box": own.get("box"),
        "start": own.get("start"),
        **{name: value for name, value in request.options.items() if value != []},
        "set": [*own.get("set", ()), *more],
    }
    asked: Request
    if (analysis := own.get("analysis", "run")) == "run":
        asked = RunRequest(**options)
    elif analysis.startswith("by_"):
        asked = CompareRequest(by=analysis.removeprefix("by_"), **options)
    else:
        asked = SensitivityRequest(**options)
        asked.analysis = analysis  # an experiment keeps the usual policy, also for `assumed`
    asked.name, asked.question = own.get("name", path.stem), own.get("question", "")
    names_a_party = "players" in options or "heroes" in options
    asked.parties = parties_for(asked.players, asked.heroes) if names_a_party else own["parties"]
    asked.command_line = request.command_line
    asked.bands = own.get("expect", ())
    planned: Analysis[Any] = analysis_named(asked.analysis)(asked)
    _check_bands(planned, request, path)
    return planned


def _check_bands(planned: Analysis[Any], request: ExperimentRequest, path: Path) -> None:
    """A band that is for no row would pass unnoticed. Options may leave the rows of some out."""
    bands, setups = planned.request.bands, planned.setups
    idle = [band for band in bands if not any(map(band.is_for, setups))]
    is_narrowed = any(
        request.given.get(n) for n in ("players", "heroes", "policy", "variant", "box")
    )
    names = sorted({name for setup in setups for name in names_of(setup)})
    for only in dict.fromkeys(band.only for band in idle):
        key = ".".join([EXPECT, *only])
        text = tr("is for no row. The rows have these names: {names}.", names=", ".join(names))
        problem = Problem(key, text, str(path), line_of(path, key) or 0)
        if len(idle) == len(bands) or not is_narrowed:
            Problems([problem]).raise_any()
        notice(str(problem))


def _read_keys(path: Path) -> Keys:
    """Reports every bad key at once, each with its line."""
    folder, problems, read = path.parent, Problems(), dict[str, Any]()
    readers: dict[str, Callable[[Any], Any]] = {
        "format": read_format,
        "name": values.name,
        "question": values.text,
        "analysis": _analysis,
        "players": lambda given: [count for count, _ in parties_for(given, None)],
        "heroes": _named_parties,
        "variants": lambda given: [_variant_in(folder, text) for text in _texts(given)],
        "policies": lambda given: [_policy_in(folder, text) for text in _texts(given)],
        "seats": lambda given: _seats_in(folder, given),
        "games": read_games,
        "seed": read_seed,
        "box": lambda given: open_box(_beside(folder, values.text(given))),
        "start": lambda given: read_start(_beside(folder, values.text(given))),
        "set": _settings,
        EXPECT: lambda given: list(_bands(given, EXPECT, note)),
    }

    def note(key: str, error: InputError) -> None:
        message = error.reason if error.option else str(error)  # here it is a key, not an option
        problems.append(Problem(key, message, str(path), line_of(path, key) or 0))

    for typed, value in read_toml(path).items():
        try:
            if (key := plain_key(typed)) not in readers:
                raise InputError(unknown(msg("key"), key, readers))
            read[key] = readers[key](value)
        except InputError as error:
            note(typed, error)
    try:
        read["parties"] = _parties(read.get("players"), read.get("heroes", []))
    except InputError as error:
        note("heroes", error)
    if EXPECT in read and read.get("analysis") in ("sensitivity", "assumed"):
        text = tr("does not go with the analysis {name}.", name=quote(read["analysis"]))
        note(EXPECT, InputError(text))
    problems.raise_any()
    if read.keys() <= {"format", "name", "question", "parties", EXPECT}:
        notice(tr("{path} sets nothing to play, so the defaults are played.", path=path))
    return cast(Keys, read)


def _beside(folder: Path, text: str) -> Path:
    if not text.isprintable():  # TOML reads the \n of "boxes\new.toml" as a line feed
        raise InputError(tr("between double quotes, write / or \\\\ for a backslash."))
    return folder / user_path(text)


def _analysis(given: object) -> str:
    if (analysis := plain_key(values.text(given))) not in ANALYSES:
        raise InputError(unknown(msg("analysis"), given, ANALYSES))
    return analysis


def _settings(given: object) -> list[str]:
    if not isinstance(given, dict):
        raise InputError(tr("must be a table of box values, not {given}.", given=quote(given)))
    settings_layer(given, "")
    return assignments(given)


def _bands(
    given: object, table: str, note: Callable[[str, InputError], None], only: tuple[str, ...] = ()
) -> Iterator[Band]:
    """A table within it is for the rows of one variant, policy or player count."""
    if not isinstance(given, dict) or not given:
        raise InputError(tr('must be a table of bands, such as win_rate = ["60%", "75%"].'))
    for typed, value in given.items():
        name, key = plain_key(typed), f"{table}.{typed}"
        try:
            if name in MEASURES:
                yield Band(name, *_ends(name, value), only)
            elif isinstance(value, dict):
                yield from _bands(value, key, note, (*only, name))
            else:
                raise InputError(unknown(msg("measure"), typed, MEASURES))
        except InputError as error:
            note(key, error)


def _ends(measure: str, given: object) -> tuple[float, float]:
    if not isinstance(given, list) or len(given) != 2:
        example = '["60%", "75%"]' if measure == WIN_RATE else "[25, 45]"
        text = msg("must be the least and the most, as in {example}, not {given}.")
        raise InputError(tr(text, example=example, given=quote(given)))
    if measure == WIN_RATE:
        low, high = (read_rate(Option(measure), end) for end in given)
    elif any("%" in str(end) for end in given):
        raise InputError(tr("is a count, so it takes no percentages."))
    else:
        low, high = (read_number(Option(measure), end, 0, MOST_IN_A_BAND) for end in given)
    if low > high:
        raise InputError(tr("the least comes first, and then the most."))
    return low, high


def _texts(given: object) -> list[str]:
    return [values.text(item) for item in (given if isinstance(given, list) else [given])]


def _variant_in(folder: Path, text: str) -> str:
    if plain_key(text) == STANDARD:
        return STANDARD
    is_one_file = os.path.isfile(_beside(folder, text))  # noqa: PTH113
    parts = [text] if is_one_file else [part.strip() for part in text.split("+")]
    source = "+".join(str(_beside(folder, part)) if Path(part).suffix else part for part in parts)
    variant_for(source)
    return source


def _policy_in(folder: Path, text: str) -> Team:
    return team_for(str(_beside(folder, text)) if split_file(text) else text)


def _seats_in(folder: Path, given: object) -> dict[str, Team]:
    if not isinstance(given, dict):
        raise InputError(
            tr("must be a table of heroes and their policies, not {given}.", given=quote(given))
        )
    return read_seats({hero: _policy_in(folder, values.text(text)) for hero, text in given.items()})


def _named_parties(given: Any) -> list[Party]:
    entries = listed(given)
    if len(entries) > 1 and all(
        isinstance(e, str) and "," not in e and e != "all" for e in entries
    ):
        entries = [entries]  # one party, as a plain list of names
    return [party for entry in entries for party in parties_for(None, entry)]


def _parties(players: list[int] | None, named: list[Party]) -> list[Party]:
    """Each named party plays with the counts that fit it; other counts get the usual heroes."""
    if players is None:
        return named or parties_for(None, None)
    parties = []
    for count, usual in parties_for(players, None):
        parties += [(count, p) for _, p in named if len(p) == len(usual)] or [(count, usual)]
    for _, party in named:
        if party not in (playing for _, playing in parties):
            raise InputError(
                tr("{party} fits none of the counts under players.", party=", ".join(party))
            )
    return list(dict.fromkeys(parties))


def estimate(analysis: Analysis[Any], jobs: int) -> Estimate:
    """Times a few games of each set-up, and plays nothing else."""
    sizes = [(setup, *analysis.size(setup)) for setup in analysis.setups]
    return Estimate(
        results=[],
        name=analysis.request.name,
        question=analysis.request.question,
        rows=sum(rows for _, rows, _ in sizes),
        games=sum(rows * games for _, rows, games in sizes),
        seconds=sum(rows * games * _seconds_a_game(setup) for setup, rows, games in sizes) / jobs,
        jobs=jobs,
    )


def _seconds_a_game(setup: Setup) -> float:
    def seconds_for(games: int) -> float:
        start = time.perf_counter()
        play_chunk(chunk_of(setup, 0, 0, games))
        return time.perf_counter() - start

    seconds_for(1)  # compiles
    first = seconds_for(1)  # has the overhead of any chunk
    more = min(max(int(TIMED_SECONDS / first), FEWEST_TIMED_GAMES), MOST_TIMED_GAMES)
    together = seconds_for(1 + more)
    return max(together - first, together / 10) / more


ANALYSIS = analysis_in_file
