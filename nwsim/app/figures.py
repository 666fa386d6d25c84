"""The win rates and minutes that stand beside a box while it is entered."""

import msgspec

from nwsim.analyses.requests import RunRequest
from nwsim.api.studies import analyse
from nwsim.box.contents import Box
from nwsim.play.progress import Progress
from nwsim.views.wording import percent, span

FIGURE_GAMES, FIGURE_POLICIES = 2_000, ("casual", "skilled")


class Figure(msgspec.Struct):
    policy: str
    players: int
    win_rate: str
    interval: str
    minutes: int


def figures_for(box: Box) -> list[Figure]:
    request = RunRequest(
        box=box, policy=FIGURE_POLICIES, games=FIGURE_GAMES, details=True, keep_games=False, jobs=1
    )
    return [
        Figure(
            row.policy,
            row.players,
            percent(row.win_rate, 0),
            span(row.ci_low, row.ci_high, 0),
            round(row.experience.minutes.median),
        )
        for row in analyse(request, Progress())._answer.rows
        if row.experience
    ]
