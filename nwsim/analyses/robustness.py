"""Which conclusions survive the guesses, and which guess matters most."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from nwsim.analyses.comparison import TOO_FEW, families, label_by
from nwsim.analyses.plausible import Guess, guesses
from nwsim.box.contents import Box, lay_over
from nwsim.box.layers import settings_layer
from nwsim.errors import InputError, Option
from nwsim.jit import Floats
from nwsim.play.setups import Setup
from nwsim.quantities import read_count
from nwsim.studies.details import Record
from nwsim.studies.results import Results
from nwsim.studies.rows import Row, essence
from nwsim.studies.study import Study

DEFAULT_BOXES, FEWEST_BOXES, MOST_BOXES = 100, 5, 2000
SHARE_OF_USUAL_GAMES = 0.05
NEARLY_ALL = 0.9
MOST_TRIES = 200
BOXES_A_MEASURE = 3


def robustness(study: Study, plan: Callable[..., list[Setup]], boxes: object = None) -> Results:
    """`plan(box=...)` gives the set-ups on another box."""
    count = (
        DEFAULT_BOXES
        if boxes is None
        else read_count(Option("boxes"), boxes, FEWEST_BOXES, MOST_BOXES)
    )
    bases, plain, rng = plan(), study.plain_box, random.Random(study.seed)
    pinned = set(bases[0].settings)
    if not _guess(plain, pinned, random.Random(0)):
        raise InputError(
            "this box has no assumed values, so there is nothing to vary.", Option("assumed")
        )
    teams = [setup.team for setup in bases if replace(setup, team=bases[0].team) == bases[0]]
    draws = [
        _draw(plain, pinned, rng, lambda box: plan(box=box, policy=teams)) for _ in range(count)
    ]
    study.begin("assumed", bases)

    games = study.games_for(bases, SHARE_OF_USUAL_GAMES)
    rows = [study.row(setup) for setup in bases]
    others = [[Row(setup) for setup in setups] for _, setups in draws]
    study.play([*rows, *(row for on_box in others for row in on_box)], games)
    rates = np.array([[row.tally.win_rate for row in on_box] for on_box in others])
    extras = {
        "conclusions": list(_conclusions(rows, rates)),
        "components": _components([guessed for guessed, _ in draws], rates.mean(axis=1)),
        "boxes": [
            {"set": _settings_of(guessed), "win_rates": on_box.tolist()}
            for (guessed, _), on_box in zip(draws, rates, strict=True)
        ],
    }
    return study.finish(rows, extras)


def _guess(plain: Box, pinned: set[str], rng: random.Random) -> list[Guess]:
    """What --set has fixed is no longer a guess."""
    return [guess for guess in guesses(plain, rng) if not set(guess.settings) <= pinned]


def _settings_of(guessed: Sequence[Guess]) -> Record:
    return {key: value for guess in guessed for key, value in guess.settings.items()}


def _draw(
    plain: Box, pinned: set[str], rng: random.Random, plan_on: Callable[[Box], list[Setup]]
) -> tuple[list[Guess], list[Setup]]:
    reason = ""
    for _ in range(MOST_TRIES):
        guessed = _guess(plain, pinned, rng)
        try:
            layer = replace(settings_layer(_settings_of(guessed)), source="")
            return guessed, plan_on(lay_over(plain, layer))
        except InputError as error:
            reason = str(error)
    raise InputError(f"no box near this one can be played: {reason}", Option("assumed"))


def _conclusions(rows: Sequence[Row], rates: Floats) -> Iterator[Record]:
    """Each is worded the way round in which it holds on most boxes."""
    for by in TOO_FEW:
        for first, *others in families([row.setup for row in rows], by):
            for other in others:
                if essence(rows[other].setup) == essence(rows[first].setup):
                    continue
                gaps = rates[:, other] - rates[:, first]
                rises = (gaps > 0).sum() >= (gaps < 0).sum()
                high, low = (other, first) if rises else (first, other)
                gaps = rates[:, high] - rates[:, low]
                share = float((gaps > 0).mean())
                yield {
                    **rows[high].setup.labels(),
                    "by": by,
                    "beats": label_by(rows[low].setup, by),
                    "share": share,
                    "holds": share >= NEARLY_ALL,
                    **dict(
                        zip(
                            ("low", "median", "high"),
                            np.quantile(gaps, [0.05, 0.5, 0.95]).tolist(),
                            strict=True,
                        )
                    ),
                    "row": high,
                    "baseline_row": low,
                }


def _components(draws: Sequence[Sequence[Guess]], rates: Floats) -> list[Record]:
    """The standard deviation of win rate that a linear fit puts down to each guess.

    With too few boxes the fit would rank mere noise, and there is none.
    """
    owners = np.array([guess.component for guess in draws[0] for _ in guess.measures])
    if len(draws) < BOXES_A_MEASURE * len(owners):
        return []
    measures = np.array(
        [[m for guess in guessed for m in guess.measures] for guessed in draws], float
    )
    measures = (measures - measures.mean(axis=0)) / np.maximum(measures.std(axis=0), 1e-12)
    effects = measures * np.linalg.lstsq(measures, rates - rates.mean())[0]
    components: list[Record] = [
        {"component": name, "spread": float(effects[:, owners == name].sum(axis=1).std())}
        for name in dict.fromkeys(owners.tolist())
    ]
    return sorted(components, key=lambda component: -component["spread"])
