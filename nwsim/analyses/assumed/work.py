"""Playing the same rows on many plausible boxes."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from nwsim.analyses.assumed.answer import (
    NEARLY_ALL,
    Component,
    Conclusion,
    PlausibleBox,
    Robustness,
)
from nwsim.analyses.assumed.plausible import VERSION, Guess, guesses
from nwsim.analyses.differences import TRAITS, comparable_groups, label_by
from nwsim.analyses.requests import SensitivityRequest
from nwsim.box.contents import lay_over
from nwsim.box.layers import settings_layer
from nwsim.errors import InputError, Option
from nwsim.jit import Floats
from nwsim.language import tr
from nwsim.play.setups import Setup
from nwsim.quantities import read_count
from nwsim.studies.files import holds_study, read_manifest
from nwsim.studies.requests import PathLike
from nwsim.studies.rows import Row, without_names
from nwsim.studies.running import Analysis, Study
from nwsim.user_files import user_path

DEFAULT_BOXES, FEWEST_BOXES, MOST_BOXES = 100, 5, 2000
SHARE_OF_USUAL_GAMES = 0.05
MOST_TRIES = 200
VERSION_KEY = "plausible_boxes"
SPARE_BOXES = 20  # beyond one for each measure of the guesses


class AssumedAnalysis(Analysis[SensitivityRequest]):
    NAME, ANSWER = "assumed", Robustness
    TAKES_ONE_BOX = True

    def __init__(self, request: SensitivityRequest) -> None:
        super().__init__(request)
        count = DEFAULT_BOXES if request.boxes is None else request.boxes
        count = read_count(Option("boxes"), count, FEWEST_BOXES, MOST_BOXES)
        self._version = _version_in(request.options.get("out"))
        self.choices = {VERSION_KEY: self._version} if self._version > 1 else {}
        self.setups = bases = self.plan()
        if not self._guess(random.Random(0)):
            raise InputError(
                tr("this box has no assumed values, so there is nothing to vary."),
                Option("assumed"),
            )
        self._teams = [each.team for each in bases if replace(each, team=bases[0].team) == bases[0]]
        self._games = self.games_for(bases, SHARE_OF_USUAL_GAMES)
        rng = random.Random(request.seed)
        self._draws = [self._draw(rng) for _ in range(count)]

    def size(self, setup: Setup) -> tuple[int, int]:
        return 1 + len(self._draws), self._games

    def play(self, study: Study) -> tuple[Sequence[Row], Robustness]:
        rows = [study.row(setup) for setup in self.setups]
        others = [[Row(setup) for setup in setups] for _, setups in self._draws]
        study.play([*rows, *(row for on_box in others for row in on_box)], self._games)
        rates = np.array([[row.tally.win_rate for row in on_box] for on_box in others])
        guessed = [each for each, _ in self._draws]
        return rows, Robustness(
            **study.summary(rows),
            conclusions=list(_conclusions(self.setups, rates)),
            components=_components(guessed, rates.mean(axis=1)),
            boxes=list(map(PlausibleBox, map(_settings_of, guessed), rates.tolist())),
        )

    def _guess(self, rng: random.Random) -> list[Guess]:
        """What the user has set is no longer a guess."""
        pinned = set(self.setups[0].settings)
        guessed = guesses(self.plain_box, rng, self._version)
        return [each for each in guessed if not set(each.settings) <= pinned]

    def _draw(self, rng: random.Random) -> tuple[list[Guess], list[Setup]]:
        reason = ""
        for _ in range(MOST_TRIES):
            guessed = self._guess(rng)
            try:
                layer = replace(settings_layer(_settings_of(guessed)), source="")
                box = lay_over(self.plain_box, layer)
                return guessed, self.plan(box=box, policy=self._teams, seat=None)
            except InputError as error:
                reason = str(error)
        raise InputError(
            tr("no box near this one can be played: {reason}", reason=reason), Option("assumed")
        )


def _version_in(out: PathLike | None) -> int:
    """A stored study goes on with the boxes that it began with."""
    if out is None or not holds_study(folder := user_path(out)):
        return VERSION
    study = read_manifest(folder).get("study", {})
    return VERSION if VERSION_KEY in study.get("request", {}) else 1


def _settings_of(guessed: Sequence[Guess]) -> dict[str, object]:
    return {key: value for guess in guessed for key, value in guess.settings.items()}


def _conclusions(setups: Sequence[Setup], rates: Floats) -> Iterator[Conclusion]:
    """Each is worded the way round in which it holds on most boxes."""
    for by in TRAITS:
        groups = comparable_groups(setups, by)
        for first, other in ((group[0], other) for group in groups for other in group[1:]):
            if without_names(setups[other]) == without_names(setups[first]):
                continue
            gaps = rates[:, other] - rates[:, first]
            rises = (gaps > 0).sum() >= (gaps < 0).sum()
            winner, loser = (other, first) if rises else (first, other)
            gaps = rates[:, winner] - rates[:, loser]
            share = float((gaps > 0).mean())
            low, median, high = np.quantile(gaps, [0.05, 0.5, 0.95]).tolist()
            yield Conclusion(
                **setups[winner].labels(),
                by=by,
                beats=label_by(setups[loser], by),
                share=share,
                holds=share >= NEARLY_ALL,
                low=low,
                median=median,
                high=high,
                row=winner,
                baseline_row=loser,
            )


def _components(draws: Sequence[Sequence[Guess]], rates: Floats) -> list[Component]:
    """The standard deviation of win rate that a linear fit puts down to each guess.

    With too few boxes the fit would rank mere noise, and there is none.
    """
    owners = np.array([guess.component for guess in draws[0] for _ in guess.measures])
    if len(draws) < len(owners) + SPARE_BOXES:
        return []
    measures = np.array([np.hstack([guess.measures for guess in guessed]) for guessed in draws])
    measures = (measures - measures.mean(axis=0)) / np.maximum(measures.std(axis=0), 1e-12)
    effects = measures * np.linalg.lstsq(measures, rates - rates.mean())[0]
    components = [
        Component(name, float(effects[:, owners == name].sum(axis=1).std()))
        for name in dict.fromkeys(owners.tolist())
    ]
    return sorted(components, key=lambda component: -component.spread)


ANALYSIS = AssumedAnalysis
