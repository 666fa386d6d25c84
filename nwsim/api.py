"""The Python twins of the commands."""

from nwsim.ai.teams import TeamSource
from nwsim.analysis.comparison import Comparison, compare_setups
from nwsim.box.layers import Settings
from nwsim.runs.plan import BoxSource, Heroes, Players, Policies, plan_setups
from nwsim.runs.results import Results
from nwsim.runs.simulation import run_setups
from nwsim.runs.workers import Workers
from nwsim.views.progress import shown_progress


def simulate(
    *,
    players: Players = None,
    heroes: Heroes = None,
    games: int | str | None = None,
    precision: float | str | None = None,
    seed: int | str | None = None,
    jobs: int | str | None = None,
    policy: Policies = None,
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
        policy: A team such as "casual" or "nearest/never/selfish", a plug-in file, a function,
            what `nwsim.team` returns, or a list of those.
        box: A box file, laid over the standard box.
        set: Box values by dotted key, such as `{"cards.skull": 2, "cards.vega": "+=1"}`.
        keep_games: False keeps only the summary, in constant memory.

    Raises:
        InputError: An option or the box is not valid. Nothing has been played.
        PolicyError: A policy raised an exception or chose an illegal action.
    """
    with shown_progress() as progress, Workers(jobs, progress) as workers:
        setups = plan_setups(players, heroes, policy, box, set)
        return run_setups(
            setups, workers, games=games, precision=precision, seed=seed, keep_games=keep_games
        )


def compare(
    *policies: TeamSource,
    until_decided: bool = False,
    margin: float | str | None = None,
    players: Players = None,
    heroes: Heroes = None,
    games: int | str | None = None,
    seed: int | str | None = None,
    jobs: int | str | None = None,
    box: BoxSource = None,
    set: Settings | None = None,
    keep_games: bool = True,
) -> Comparison:
    """Sets each policy against the first on the same seeds, as `nwsim compare` does.

    Args:
        policies: Two or more, each as `simulate` takes one.
        until_decided: Play until each difference has a known sign, or is known to be under the
            margin. `games` is then the most to play.
        margin: A difference in win rate that is too small to matter. By default 0.005.

    The other arguments and the errors are those of `simulate`.
    """
    with shown_progress() as progress, Workers(jobs, progress) as workers:
        setups = plan_setups(players, heroes, policies, box, set)
        return compare_setups(
            setups,
            workers,
            games=games,
            seed=seed,
            until_decided=until_decided,
            margin=margin,
            keep_games=keep_games,
        )
