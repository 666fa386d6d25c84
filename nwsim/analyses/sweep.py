"""The win rate for every value of one key, or every pair of values of two."""

from collections.abc import Mapping
from itertools import product
from typing import Any

from nwsim.analyses.axes import Vary, read_axes
from nwsim.errors import InputError, Option
from nwsim.play.setups import Setup
from nwsim.studies.details import Record
from nwsim.studies.results import Results
from nwsim.studies.study import Study

MOST_ROWS = 10_000
SHARE_OF_USUAL_GAMES = 0.25


def impossible_cell(base: Setup, settings: Mapping[str, Any], error: InputError) -> Record:
    labels = base.labels()
    return {
        **labels,
        "set": {**labels["set"], **settings},
        "reason": " ".join(str(error).split("\n")),
    }


def sweep(study: Study, vary: Vary | None) -> Results:
    axes = read_axes(vary)
    if len(axes) not in (1, 2):
        raise InputError(
            f"a sweep takes {Option('vary')} once or twice, as in {Option('vary')} cards.skull=0..6."
        )
    keys, cells = [axis.key for axis in axes], list(product(*(axis.values for axis in axes)))
    bases = study.plan(checked=False)  # a cell may mend what the plain box lacks
    if len(bases) * len(cells) > MOST_ROWS:
        raise InputError(
            f"{len(bases) * len(cells):,} rows; the limit is {MOST_ROWS:,}.", Option("vary")
        )
    setups, impossible = [], []
    for base, cell in product(bases, cells):
        settings = dict(zip(keys, cell, strict=True))
        try:
            setups.append(base.with_settings(settings))
        except InputError as error:
            impossible.append(impossible_cell(base, settings, error))
    if not setups:
        raise InputError(
            f"no cell of the sweep can be played. The first: {impossible[0]['reason']}"
        )
    study.begin("sweep", setups, vary=axes)
    rows = [study.row(setup) for setup in setups]
    study.play(rows, [study.games_for([setup], SHARE_OF_USUAL_GAMES) for setup in setups])
    return study.finish(rows, {"vary": dict(axes), "impossible": impossible})
