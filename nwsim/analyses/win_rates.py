"""Win rates: from a number of games, or from as many as a precision needs."""

from collections.abc import Sequence

from nwsim.errors import InputError, Option
from nwsim.play.setups import Setup
from nwsim.quantities import read_points
from nwsim.stats import games_for_width
from nwsim.studies.results import Results
from nwsim.studies.rows import Row
from nwsim.studies.study import Study

FINEST_PRECISION = 2e-5  # what the most games allowed reach at any win rate
FIRST_ROUND_GAMES = 200
MOST_GROWTH = 8  # a rate from few games is a poor guide to how many are needed


def win_rates(study: Study, setups: Sequence[Setup], precision: object = None) -> Results:
    if study.games is not None and precision is not None:
        raise InputError(
            f"give {Option('games')} or {Option('precision')}, not both: each says when to stop."
        )
    width = (
        None if precision is None else read_points(Option("precision"), precision, FINEST_PRECISION)
    )
    study.begin("run", setups)
    rows = [study.row(setup) for setup in setups]
    if width is None:
        study.play(rows, [study.games_for([setup]) for setup in setups])
    else:
        while (goals := [_next_goal(row, width) for row in rows]) != [r.tally.games for r in rows]:
            study.play(rows, goals)
    return study.finish(rows)


def _next_goal(row: Row, width: float) -> int:
    """It depends on the row's own games alone, so the total is the same in any company."""
    played = row.tally.games
    if played == 0:
        return FIRST_ROUND_GAMES
    low, high = row.tally.interval
    if high - low <= width:
        return played
    needed = games_for_width(row.tally.win_rate, width)
    return min(max(needed, played + played // 100), played * MOST_GROWTH)
