"""The Python twins of `nwsim replay` and `nwsim box draw`."""

from nwsim.box import contents
from nwsim.box.components import HEROES
from nwsim.box.layers import Settings
from nwsim.play.setups import (
    BoxSource,
    Heroes,
    Players,
    Policies,
    Variants,
    plan_setups,
    without_plain_box,
)
from nwsim.play.workers import Workers
from nwsim.quantities import read_games, read_seed
from nwsim.studies.replay import Replay, find_game, read_game, read_outcome
from nwsim.views.progress import shown_progress
from nwsim.views.replay.story import first_row_notice


def replay(
    game: int | str = 0,
    *,
    find: str | None = None,
    estimate: bool = False,
    seed: int | str | None = None,
    players: Players = None,
    heroes: Heroes = None,
    policy: Policies = None,
    box: BoxSource = None,
    variant: Variants = None,
    set: Settings | None = None,
    games: int | str | None = None,
    jobs: int | str | None = None,
    scheduler: str | None = None,
) -> Replay:
    """Plays one game of a run again, as `nwsim replay` does.

    Args:
        game: Its number in the run, from 0.
        find: "win", "all_dead", "out_of_cards" or "stalled": take the first game from `game` on
            that ends so.
        estimate: Add `expert`'s estimate of the chance to win, as `win_chance` in each turn.
        games: The length of the run, which bounds `game` and `find`.

    The other arguments and the errors are those of `simulate`. If they give several rows, this
    replays the first and says so.

    Raises:
        LookupError: `find` found no such game.
    """
    count, run_seed = read_games(games), read_seed(seed)
    number, outcome = read_game(game, count), None if find is None else read_outcome(find)
    with shown_progress() as progress:
        with Workers(jobs, progress, scheduler) as workers:
            setups = plan_setups(players, heroes, policy, box, set, variant)
            setup, *others = without_plain_box(setups)
            if others:
                progress.notice(first_row_notice(setup, others))
            if outcome:
                searched = range(number, count or number + setup.team.default_games)
                number = find_game(setup, workers, run_seed, outcome, searched)
        return Replay(setup, run_seed, number, estimate)


def open_box(path: BoxSource = None) -> contents.Box:
    """The standard box, or a box file laid over it. In a notebook it draws its board.

    Raises:
        InputError: The file is not valid, or the game cannot be set up with it.
    """
    box = contents.open_box(path)
    contents.check_playable(box, HEROES)
    return box
