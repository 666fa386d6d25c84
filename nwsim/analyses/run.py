"""How often does a team win? From a number of games, or from as many as a precision needs."""

from collections.abc import Sequence

from nwsim.analyses.answers import Answer
from nwsim.analyses.requests import RunRequest
from nwsim.play.setups import Setup
from nwsim.stats import games_for_width
from nwsim.studies.expectations import play_until_clear
from nwsim.studies.rows import Row
from nwsim.studies.running import Analysis, Study

FIRST_ROUND_GAMES = 200
MOST_GROWTH = 8  # a rate from few games is a poor guide to how many are needed


class RunAnalysis(Analysis[RunRequest]):
    NAME, ANSWER = "run", Answer

    def __init__(self, request: RunRequest) -> None:
        super().__init__(request)
        self.setups = self.plan()

    def size(self, setup: Setup) -> tuple[int, int]:
        return 1, self.games_for([setup])

    def play(self, study: Study) -> tuple[Sequence[Row], Answer]:
        rows = [study.row(setup) for setup in self.setups]
        expectations = None
        if (width := self.request.precision) is not None:
            while any(_next_goal(row, width) > row.tally.games for row in rows):
                study.play(rows, [_next_goal(row, width) for row in rows])
        elif bands := self.request.bands:
            expectations = play_until_clear(study.play, rows, self._games(), bands)
        else:
            study.play(rows, self._games())
        return rows, Answer(**study.summary(rows), expectations=expectations)

    def _games(self) -> list[int]:
        return [self.games_for([setup]) for setup in self.setups]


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


ANALYSIS = RunAnalysis
