"""The win rate for every value of one key, or every pair of values of two."""

from collections.abc import Sequence
from itertools import product

from nwsim.analyses.answers import Impossible
from nwsim.analyses.axes import note_overruled, read_axes
from nwsim.analyses.sweep import SweepRequest
from nwsim.analyses.sweep.answer import Sweep
from nwsim.errors import InputError, Option
from nwsim.play.setups import Setup
from nwsim.studies.rows import Row
from nwsim.studies.running import Analysis, Study

MOST_ROWS = 10_000
SHARE_OF_USUAL_GAMES = 0.25


class SweepAnalysis(Analysis[SweepRequest]):
    NAME, ANSWER = "sweep", Sweep

    def __init__(self, request: SweepRequest) -> None:
        super().__init__(request)
        axes, vary = read_axes(request.vary), Option("vary")
        if len(axes) not in (1, 2):
            raise InputError(f"a sweep takes {vary} once or twice, as in {vary} cards.skull=0..6.")
        self._vary = {key: list(values) for key, values in axes}
        cells = list(product(*self._vary.values()))
        bases = self.plan(checked=False)  # a cell may mend what the plain box lacks
        note_overruled(axes, bases[0].settings)
        if len(bases) * len(cells) > MOST_ROWS:
            raise InputError(f"{len(bases) * len(cells):,} rows; the limit is {MOST_ROWS:,}.", vary)
        setups: list[Setup] = []
        self._impossible: list[Impossible] = []
        for base, cell in product(bases, cells):
            settings = dict(zip(self._vary, cell, strict=True))
            try:
                setups.append(base.with_settings(settings))
            except InputError as error:
                self._impossible.append(Impossible.of(base, settings, error))
        if not setups:
            reason = self._impossible[0].reason
            raise InputError(f"no cell of the sweep can be played. The first: {reason}")
        self.setups, self.choices = setups, {"vary": axes}

    def play(self, study: Study) -> tuple[Sequence[Row], Sweep]:
        rows = [study.row(setup) for setup in self.setups]
        study.play(rows, [self.games_for([setup], SHARE_OF_USUAL_GAMES) for setup in self.setups])
        return rows, Sweep(**study.summary(rows), vary=self._vary, impossible=self._impossible)


ANALYSIS = SweepAnalysis
