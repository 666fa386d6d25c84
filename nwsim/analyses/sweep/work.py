"""The win rate for every value of one key, or every pair of values of two."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from nwsim.ai.catalogue import DEFAULT_TEAM, catalogue
from nwsim.ai.parameters import with_varied
from nwsim.ai.teams import team_for
from nwsim.analyses.answers import Impossible
from nwsim.analyses.axes import note_overruled, parameters_in, read_axes
from nwsim.analyses.requests import SweepRequest
from nwsim.analyses.sweep.answer import Sweep
from nwsim.errors import InputError, Option
from nwsim.language import tr
from nwsim.play.setups import PARAMETER, Setup
from nwsim.studies.rows import Row
from nwsim.studies.running import Analysis, Study

MOST_ROWS = 10_000
SHARE_OF_USUAL_GAMES = 0.25


class SweepAnalysis(Analysis[SweepRequest]):
    NAME, ANSWER = "sweep", Sweep
    SHOWS_EXPERIENCE = True

    def __init__(self, request: SweepRequest) -> None:
        super().__init__(request)
        # A cell may mend what the plain box lacks, so that is not checked.
        bases = self.plan(checked=False, usual_policy=_team_with(parameters_in(request.vary)))
        axes, vary = read_axes(request.vary, [base.team for base in bases]), Option("vary")
        if len(axes) not in (1, 2):
            raise InputError(
                tr("a sweep takes {vary} once or twice, as in {vary} cards.skull=0..6.", vary=vary)
            )
        self._vary = {key: list(values) for key, values in axes}
        cells = list(product(*self._vary.values()))
        note_overruled(axes, bases[0].settings)
        if len(bases) * len(cells) > MOST_ROWS:
            raise InputError(
                tr(
                    "{count:,} rows; the limit is {most_rows:,}.",
                    count=len(bases) * len(cells),
                    most_rows=MOST_ROWS,
                ),
                vary,
            )
        setups: list[Setup] = []
        self._impossible: list[Impossible] = []
        for base, cell in product(bases, cells):
            settings = dict(zip(self._vary, cell, strict=True))
            try:
                setups.append(_varied(base, settings))
            except InputError:
                self._impossible.append(Impossible.of(base, settings, self.translations))
        if not setups:
            reason = self.translations.get(english := self._impossible[0].reason, english)
            raise InputError(
                tr("no cell of the sweep can be played. The first: {reason}", reason=reason)
            )
        self.setups, self.choices = setups, {"vary": axes}

    def play(self, study: Study) -> tuple[Sequence[Row], Sweep]:
        rows = [study.row(setup) for setup in self.setups]
        study.play(rows, [self.games_for([setup], SHARE_OF_USUAL_GAMES) for setup in self.setups])
        return rows, Sweep(**study.summary(rows), vary=self._vary, impossible=self._impossible)


def _team_with(parameters: Sequence[str]) -> str:
    """The built-in that has these, for when no policy is given."""
    fitting = (
        name
        for name in (DEFAULT_TEAM, *catalogue().teams)
        if set(parameters) <= {key for each in team_for(name).policies for key in each.defaults}
    )
    return next(fitting, DEFAULT_TEAM)


def _varied(base: Setup, settings: Mapping[str, Any]) -> Setup:
    setup = base.with_settings({k: v for k, v in settings.items() if not k.startswith(PARAMETER)})
    for key in (key for key in settings if key.startswith(PARAMETER)):
        team = with_varied(setup.team, key.removeprefix(PARAMETER), settings[key])
        setup = replace(setup, team=team, settings={**setup.settings, key: settings[key]})
    return setup


ANALYSIS = SweepAnalysis
