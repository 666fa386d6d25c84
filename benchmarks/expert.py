"""The speed of `expert` on one core, beside that of `skilled` in the same run.

python benchmarks/expert.py
"""

from functools import partial
from itertools import count

from measuring import Figure, rate, report, side_by_side

from nwsim.ai.teams import team_for
from nwsim.box.components import HEROES
from nwsim.box.contents import standard_box
from nwsim.play.chunks import Chunk, play_chunk

ROUNDS = 7
EFFORTS = {"default": (500, 300), "high": (40, 20)}  # games a round, and the target a second

seeds = count()


def games_a_second(policy: str, games: int) -> float:
    chunk = Chunk(standard_box(), HEROES, team_for(policy), next(seeds), 0, games)
    return rate(lambda: len(play_chunk(chunk).records))


def measure(effort: str) -> Figure:
    games, target = EFFORTS[effort]
    ratio, _, speed = side_by_side(
        partial(games_a_second, "skilled", 5000),
        partial(games_a_second, f"expert:effort={effort}", games),
        ROUNDS,
    )
    name, detail = f"games a second, effort {effort}", f"{ratio:.0f} times the time of skilled"
    return Figure(name, speed, at_least=target, detail=detail)


if __name__ == "__main__":
    report(map(measure, EFFORTS))
