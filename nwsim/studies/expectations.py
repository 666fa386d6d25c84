"""The bands that an experiment expects its rows to lie in, and the verdicts on them."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

from nwsim.box.schema import PARTIES
from nwsim.box.spelling import plain_key
from nwsim.play.setups import Setup
from nwsim.stats import ALPHA, share_of_look, wilson
from nwsim.studies import experience
from nwsim.studies.rows import Row
from nwsim.studies.summary import Data

WIN_RATE = "win_rate"
MEASURES = (WIN_RATE, *experience.MEASURES)
HOLDS, FAILS, UNDECIDED = "holds", "fails", "undecided"
FIRST_LOOK_GAMES = 500


class Band(NamedTuple):
    measure: str
    low: float
    high: float
    only: tuple[str, ...] = ()  # it is for the rows that have all these names

    def is_for(self, setup: Setup) -> bool:
        return names_of(setup).issuperset(self.only)


class Expectation(Data):
    row: int
    measure: str
    value: float  # the win rate, or else the median
    low: float
    high: float
    verdict: str
    ci_low: float
    ci_high: float | None  # None if the games are too few to bound a median


def names_of(setup: Setup) -> set[str]:
    party = PARTIES[len(setup.heroes)].removesuffix(".")
    return {party, plain_key(setup.variant), plain_key(setup.team.name)}


def judged(
    rows: Sequence[Row], bands: Sequence[Band], looks: Sequence[int] | None = None
) -> list[Expectation]:
    """`looks` has for each row the number of its latest look, if its games depend on them.

    The verdicts share one error rate, so they all hold together.
    """
    due = [(n, band) for n, row in enumerate(rows) for band in bands if band.is_for(row.setup)]
    return [
        _judge(n, rows[n], band, ALPHA / len(due) * (share_of_look(looks[n]) if looks else 1))
        for n, band in due
    ]


def play_until_clear(
    play: Callable[[Sequence[Row], Sequence[int]], None],
    rows: Sequence[Row],
    most_games: Sequence[int],
    bands: Sequence[Band],
) -> list[Expectation]:
    """A row doubles its games while it has an undecided verdict. One with no band plays all."""
    looks, goals, found = [0] * len(rows), list(most_games), list[Expectation]()
    going = {n for n, row in enumerate(rows) if any(band.is_for(row.setup) for band in bands)}
    for look in count():
        for n in going:
            looks[n], goals[n] = look, min(FIRST_LOOK_GAMES << look, most_games[n])
        play(rows, goals)
        found = judged(rows, bands, looks)
        going = {
            e.row for e in found if e.verdict == UNDECIDED and goals[e.row] < most_games[e.row]
        }
        if not going:
            break
    return found


def _judge(number: int, row: Row, band: Band, alpha: float) -> Expectation:
    tally = row.tally
    if band.measure == WIN_RATE:
        value, (least, most) = tally.win_rate, wilson(tally.wins, tally.games, alpha)
    else:
        assert tally.distributions
        value, least, most = tally.distributions.estimate(band.measure, 0.5, alpha)
    if most < band.low or least > band.high:
        verdict = FAILS
    else:
        verdict = HOLDS if band.low <= least and most <= band.high else UNDECIDED
    return Expectation(number, band.measure, value, band.low, band.high, verdict, least, most)
