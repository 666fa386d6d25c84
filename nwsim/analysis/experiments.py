"""An experiment: a file with a grid of players, heroes, variants and policies."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from nwsim.analysis import robustness, sensitivity
from nwsim.analysis.comparison import comparison
from nwsim.analysis.win_rates import win_rates
from nwsim.box.files import line_of, plain_key, read_toml
from nwsim.box.layers import FORMAT, settings_layer
from nwsim.errors import InputError, quote, unknown
from nwsim.runs.chunks import play_chunk
from nwsim.runs.details import Record
from nwsim.runs.options import Options, assignments
from nwsim.runs.plan import Party, Setup, listed, parties_for
from nwsim.runs.results import Results
from nwsim.runs.study import Study, chunk_of, read_games, read_seed

KEYS = (
    *("format", "name", "question", "analysis"),
    *("players", "heroes", "variants", "policies", "games", "seed", "box", "set"),
)
ANALYSES = ("run", "by_policy", "by_players", "by_variant", "sensitivity", "assumed")
TIMED_GAMES = 100


@dataclass(frozen=True)
class Experiment:
    heading: Record
    analysis: str
    options: Options  # the file's, and over them the caller's
    parties: Sequence[Party]

    def run(self, study: Study) -> Results:
        study.heading = self.heading
        plan = partial(study.plan, parties=self.parties)
        if self.analysis == "assumed":
            return robustness.robustness(study, plan)
        if self.analysis == "sensitivity":
            return sensitivity.sensitivity(study, plan())
        if self.analysis == "run":
            return win_rates(study, plan())
        return comparison(study, plan(), self.analysis.removeprefix("by_"))

    def estimate(self, study: Study) -> Record:
        """Times a few games of each row, and plays nothing else."""
        setups = study.plan(parties=self.parties)
        sizes = [self._size(study, setup, setups) for setup in setups]
        seconds = sum(
            rows * games * _seconds_a_game(setup)
            for setup, (rows, games) in zip(setups, sizes, strict=True)
        )
        return {
            "results": [],
            **self.heading,
            "rows": sum(rows for rows, _ in sizes),
            "games": sum(rows * games for rows, games in sizes),
            "seconds": seconds / study.workers.jobs,
            "jobs": study.workers.jobs,
        }

    def _size(self, study: Study, setup: Setup, setups: Sequence[Setup]) -> tuple[int, int]:
        """How many rows a cell of the grid leads to, and the games of each."""
        if self.analysis == "assumed":
            games = study.games_for(setups, robustness.SHARE_OF_USUAL_GAMES)
            return 1 + robustness.DEFAULT_BOXES, games
        if self.analysis == "sensitivity":
            games = study.games_for(setups, sensitivity.SHARE_OF_USUAL_GAMES)
            return 1 + len(list(sensitivity.nudges(setup))), games
        return 1, study.games_for([setup] if self.analysis == "run" else setups)


def _seconds_a_game(setup: Setup) -> float:
    games = TIMED_GAMES if setup.team.is_compiled else 3
    seconds = []
    for count in (1, 1, 1 + games):  # the first call compiles, and the second shows the overhead
        start = time.perf_counter()
        play_chunk(chunk_of(setup, 0, 0, count))
        seconds.append(time.perf_counter() - start)
    return max(seconds[2] - seconds[1], seconds[2] / 10) / games


def read_experiment(path: Path, overrides: Options) -> Experiment:
    document = {plain_key(key): value for key, value in read_toml(path).items()}
    for key in document:
        if key not in KEYS:
            raise InputError(f"{path}, line {line_of(path, key)}: {unknown('key', key, KEYS)}")
    try:
        return _experiment(document, path, overrides)
    except InputError as error:
        raise InputError(f"{path}: {str(error).removeprefix('--')}") from None


def _experiment(document: dict[str, Any], path: Path, overrides: Options) -> Experiment:
    if str(document.get("format", FORMAT)).removesuffix(".0") != str(FORMAT):
        raise InputError(f"this nwsim reads format {FORMAT}, not {quote(document['format'])}.")
    analysis = plain_key(_text(document, "analysis", "run"))
    if analysis not in ANALYSES:
        raise InputError(unknown("analysis", analysis, ANALYSES))
    if not isinstance(settings := document.get("set", {}), dict):
        raise InputError("set: must be a table, as in [set] cards.skull = 2.")
    settings_layer(settings, "set")
    box, folder = _text(document, "box", ""), path.parent
    own: Options = {
        "games": read_games(document.get("games")),
        "seed": read_seed(document.get("seed")),
        "policy": [_policy_in(folder, text) for text in _texts(document, "policies")],
        "variant": [_variant_in(folder, text) for text in _texts(document, "variants")],
        "box": str(folder / box) if box else None,
    }
    given: Any = {key: value for key, value in overrides.items() if value not in (None, [])}
    extra = given.get("set", [])
    given["set"] = assignments(settings) + (
        assignments(extra) if isinstance(extra, dict) else listed(extra)
    )
    if "players" in given or "heroes" in given:
        parties = parties_for(given.get("players"), given.get("heroes"))
    else:
        parties = _parties(document.get("players"), document.get("heroes"))
    heading = {
        "name": _text(document, "name", path.stem),
        "question": _text(document, "question", ""),
    }
    return Experiment(heading, analysis, own | given, parties)


def _text(document: dict[str, Any], key: str, default: str) -> str:
    if not isinstance(text := document.get(key, default), str):
        raise InputError(f"{key}: must be text in quotes, not {quote(text)}.")
    return text


def _texts(document: dict[str, Any], key: str) -> list[str]:
    given = document.get(key, [])
    return [_text({key: item}, key, "") for item in (given if isinstance(given, list) else [given])]


def _variant_in(folder: Path, text: str) -> str:
    parts = [text] if (folder / text).is_file() else [part.strip() for part in text.split("+")]
    return "+".join(str(folder / part) if Path(part).suffix else part for part in parts)


def _policy_in(folder: Path, text: str) -> str:
    return str(folder / text) if re.search(r"\.py(:|$)", text, re.IGNORECASE) else text


def _parties(players: Any, heroes: Any) -> list[Party]:
    """Each entry of `heroes` plays with the counts that fit it; others get the usual heroes."""
    entries = listed(heroes)
    if len(entries) > 1 and all(
        isinstance(e, str) and "," not in e and e != "all" for e in entries
    ):
        entries = [entries]  # one party, as a plain list of names
    named = [party for entry in entries for party in parties_for(None, entry)]
    if players is None:
        return named or parties_for(None, None)
    parties = []
    for count, usual in parties_for(players, None):
        parties += [(count, p) for _, p in named if len(p) == len(usual)] or [(count, usual)]
    for _, party in named:
        if party not in (playing for _, playing in parties):
            raise InputError(f"heroes: {', '.join(party)} fits none of the counts under players.")
    return list(dict.fromkeys(parties))
