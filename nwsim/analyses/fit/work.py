"""The skill that best explains a table's moves and results."""

import math
from collections.abc import Sequence

import numpy as np

from nwsim.ai.builtin.family import with_skill
from nwsim.analyses.fit.answer import Fit
from nwsim.analyses.fit.moves import Choices, choices_in, compile_fitting, log_likelihoods
from nwsim.analyses.requests import FitRequest
from nwsim.box.components import HEROES
from nwsim.errors import InputError, notice
from nwsim.games.records import recorded_game
from nwsim.games.replay import PlayedGame
from nwsim.jit import Floats
from nwsim.jit.cache import compile_interruptibly
from nwsim.language import tr
from nwsim.play.setups import without_plain_box
from nwsim.stats import ALPHA, z_score
from nwsim.studies.rows import Row
from nwsim.studies.running import Analysis, Study

SKILLS = np.linspace(0, 1, 101)
PLAYED_SKILLS = SKILLS[::10].round(1)
SHARE_OF_USUAL_GAMES = 0.25


class FitAnalysis(Analysis[FitRequest]):
    NAME, ANSWER = "fit", Fit
    TAKES_ONE_BOX = True

    def __init__(self, request: FitRequest) -> None:
        super().__init__(request)
        self._played = _without_repeats([recorded_game(each) for each in request.records])
        given, table = request.options, dict[str, object]()
        first = self._played[0]._setup if self._played else None
        if not (given.get("players") or given.get("heroes")):
            table = {"players": first.players, "heroes": first.heroes} if first else {}
            table.setdefault("players", len(HEROES))
        if first and not any(map(given.get, ("box", "variant", "set"))):
            table["box"] = first.box
        teams = [with_skill(skill) for skill in PLAYED_SKILLS.tolist()]
        self.setups = without_plain_box(self.plan(policy=teams, **table))
        if len(self.setups) > len(teams):
            raise InputError(tr("fit takes one player count, one party and one box."))
        if self._played:
            compile_interruptibly(compile_fitting)

    def play(self, study: Study) -> tuple[Sequence[Row], Fit]:
        rows = [study.row(setup, detailed=False) for setup in self.setups]
        study.play(rows, self.games_for(self.setups, SHARE_OF_USUAL_GAMES))
        figures = [row.figures() for row in rows]
        # More skill never wins less, so any dip is luck.
        low, rates, high = (
            np.interp(SKILLS, PLAYED_SKILLS, np.maximum.accumulate(column))
            for column in np.transpose([(row.ci_low, row.win_rate, row.ci_high) for row in figures])
        )
        won, of = self.request.won, self.request.of
        scores = _log_chance(won, of, rates)
        turns, odd = 0, 0.0
        if self._played:
            parts = []
            for played in self._played:
                study.workers.check_cancelled()
                parts.append(choices_in(played))
            choices = Choices(*map(np.concatenate, zip(*parts, strict=True)))
            scores = scores + log_likelihoods(choices, SKILLS)
            turns, odd = len(choices.fits), float((~choices.fits.any(axis=1)).sum())
            fitting = scores >= scores.max() - z_score() ** 2 / 2
        else:
            fitting = (_at_least(won, of, high) > ALPHA / 2) & (
                _at_least(of - won, of, 1 - low) > ALPHA / 2
            )
        best = np.flatnonzero(scores >= scores.max() - 1e-9)
        middle = best[len(best) // 2]
        inside = np.flatnonzero(fitting)
        first, last = (inside.min(), inside.max()) if len(inside) else (middle, middle)
        # Rounded outward, as the true limit lies somewhere before the next skill that was tried.
        ends = SKILLS[[max(min(first, middle) - 1, 0), min(max(last, middle) + 1, len(SKILLS) - 1)]]
        return rows, Fit(
            **study.summary(rows),
            skill=round(float(SKILLS[middle]), 2),
            ci_low=round(float(ends[0]), 2),
            ci_high=round(float(ends[1]), 2),
            win_rate=float(rates[middle]),
            records=len(self._played),
            odd_share=odd / max(turns, 1),
            won=won,
            of=of,
            is_off_the_dial=not len(inside),
        )


def _without_repeats(games: Sequence[PlayedGame]) -> list[PlayedGame]:
    distinct = {played._log.tobytes(): played for played in games}
    if len(distinct) < len(games):
        notice(tr("A game that is given twice counts once."))
    return list(distinct.values())


def _log_chance(won: Floats | int, of: int, rates: Floats) -> Floats:
    """Of one order in which those games may have been won."""
    rates = np.clip(rates, 1e-9, 1 - 1e-9)
    return won * np.log(rates) + (of - won) * np.log1p(-rates)


def _at_least(won: int, of: int, rates: Floats) -> Floats:
    """The chance of so many wins or more, at each rate."""
    counts = np.arange(won, of + 1)
    orders = [math.lgamma(of + 1) - math.lgamma(n + 1) - math.lgamma(of - n + 1) for n in counts]
    return np.array([np.exp(orders + _log_chance(counts, of, rate)).sum() for rate in rates])


ANALYSIS = FitAnalysis
