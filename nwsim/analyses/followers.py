"""Who plays on from a position, if the user names nobody: the stronger team, where time allows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from nwsim.ai.forecasting.fitting import Fit
from nwsim.ai.teams import team_for
from nwsim.engine.positions import GameState
from nwsim.errors import Option
from nwsim.jit import count_bits
from nwsim.language import tr
from nwsim.play.setups import Setup
from nwsim.studies.summary import Data
from nwsim.views.wording import percent

FEWEST_GAMES = 200  # with fewer, the stronger team could tell hardly any two plans apart
PATIENCE = 5  # someone who asks for a number of games waits this many times longer
SHORTEST_GAME = 0.1  # as a share of a whole one


class Strengths(Data):
    """Why a team was chosen to play on."""

    expert_wins: float  # in the trial games on this box, from the set-up
    skilled_wins: float
    has_time: bool  # for `expert`

    @property
    def team(self) -> str:
        return "expert" if self.has_time and self.expert_wins >= self.skilled_wins else "skilled"

    def sentence(self) -> str:
        rates = tr(
            "In trial games on this box, expert won about {expert} and skilled {skilled}.",
            expert=percent(self.expert_wins, 0),
            skilled=percent(self.skilled_wins, 0),
        )
        if self.has_time or self.expert_wins < self.skilled_wins:
            return rates
        return tr(
            "{rates} But expert is too slow for so many games. To wait for it, name it with "
            "{policy}.",
            rates=rates,
            policy=Option("policy"),
        )


class Follower(NamedTuple):
    setup: Setup
    games: int  # for each row
    strengths: Strengths


def with_expert(setup: Setup) -> Setup:
    return replace(setup, team=team_for("expert"))


def experts_games(setup: Setup, starts: Sequence[GameState], share: float) -> int:
    """From each start, in the time of this share of its usual games. Late games are short."""
    left = sum(count_bits(each.game.face_down | each.game.face_up) for each in starts)
    length = (
        SHORTEST_GAME * len(starts) + (1 - SHORTEST_GAME) * left / starts[0].kit.tables.locations
    )
    return max(int(share * with_expert(setup).default_games / length), 1)


def follower_for(
    skilled: Setup, fit: Fit, affordable: int, usual: int, asked: int | None
) -> Follower:
    """The numbers are of games: those that `expert` has time for, `skilled`'s, and the user's."""
    has_time = asked <= PATIENCE * affordable if asked else affordable >= FEWEST_GAMES
    strengths = Strengths(fit.expert_wins, fit.skilled_wins, has_time)
    if strengths.team == "expert":
        return Follower(with_expert(skilled), asked or min(affordable, usual), strengths)
    return Follower(skilled, asked or usual, strengths)
