"""The Python twins of the commands."""

from typing import Any

from nwsim.box.layers import Settings
from nwsim.runs.plan import BoxSource, Heroes, Players, plan_setups
from nwsim.runs.results import Results
from nwsim.runs.simulation import run_setups
from nwsim.runs.workers import Workers
from nwsim.views.progress import shown_progress


def simulate(
    *,
    players: Players = None,
    heroes: Heroes = None,
    games: int | None = None,
    precision: float | str | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    policy: Any = None,
    box: BoxSource = None,
    set: Settings | None = None,
    keep_games: bool = True,
) -> Results:
    """Plays games, as `nwsim run` does, and returns their figures.

    Args:
        players: A player count or a list of them. By default 2 and 3.
        heroes: Who plays, in turn order, or "all" for every pair.
        games: How many games each row plays. By default a few seconds' worth.
        precision: In place of `games`: play until the 95% interval is at most this wide.
        seed: Fixes every game. By default 0.
        jobs: How many cores to use. By default all.
        policy: A team such as "novice" or "nearest/never/selfish", or a list of them.
        box: A box file, laid over the standard box.
        set: Box values by dotted key, such as `{"cards.skull": 2, "cards.vega": "+=1"}`.
        keep_games: False keeps only the summary, in constant memory.

    Raises:
        InputError: An option or the box is not valid. Nothing has been played.
    """
    setups = plan_setups(players, heroes, policy, box, set)
    with shown_progress() as progress, Workers(jobs, progress) as workers:
        return run_setups(
            setups, workers, games=games, precision=precision, seed=seed, keep_games=keep_games
        )
