"""The Python twins of `nwsim replay` and `nwsim box draw`."""

import os
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from nwsim.ai.teams import TeamSource, team_for
from nwsim.box import contents
from nwsim.box.components import HEROES
from nwsim.box.layers import Settings
from nwsim.errors import InputError
from nwsim.games.asking import plan_of
from nwsim.games.pieces import Pieces
from nwsim.games.replay import PlayedGame, find_game, read_game, read_outcome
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
from nwsim.quantities import read_count, read_games, read_seed
from nwsim.user_files import REPLAY_PAGE, save
from nwsim.views.progress import shown_progress
from nwsim.views.replay.page import replay_page
from nwsim.views.replay.story import first_row_notice, plan_text, position_text, story_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Replay(PlayedGame):
    """One game: its `events`, `outcome`, `game`, `seed` and `assumed`. It prints as a story."""

    def position(self, turn: int | None = None, *, event: int | None = None) -> "Position":
        """The table as a turn begins, or just after `events[event]`. By default, at the end.

        Turn 0 is the set-up, before any card is dealt.
        """
        if turn is not None and event is not None:
            raise InputError("give turn or event, not both: each names a position.")
        total = len(self.events)
        if turn is None:
            last = -1 if event is None else read_count("event", event, -total, total - 1)
            return Position(self, last % total + 1)
        starts = [0, *(n + 1 for n, each in enumerate(self.events) if each["type"] == "turn")]
        return Position(self, starts[read_count("turn", turn, 0, len(starts) - 1)])

    def as_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "game": self.game,
            "seed": self.seed,
            "outcome": self.outcome,
            **self._setup.labels(),
            "assumed": list(self.assumed),
            "events": self.events,
        }

    def save_html(self, path: str | os.PathLike[str]) -> None:
        """Writes one page that steps through the game, and needs no network."""
        save(path, replay_page(self).encode(), REPLAY_PAGE)

    def __repr__(self) -> str:
        return story_text(self)


class Position:
    """The table at one moment of a replay. It draws itself in a notebook."""

    def __init__(self, replay: Replay, events_done: int) -> None:
        self._replay, self._past = replay, replay.events[:events_done]

    def draw(self) -> "Figure":
        """The board with its pawns, monsters and tiles, and the hands below it."""
        from nwsim.views.board.picture import position_figure

        replay = self._replay
        return position_figure(self._pieces(), f"Game {replay.game} of seed {replay.seed}")

    def ask(self, policy: TeamSource) -> str:
        """What a policy would do from here until the next luck, in plain words.

        It starts with a fresh memory, so even the team that played may choose otherwise.
        """
        team, replay = team_for(policy), self._replay
        plan = plan_of(team, replay._setup, replay._log, self._past, (replay.seed, replay.game))
        return plan_text(team.name, plan, self._pieces())

    def _pieces(self) -> Pieces:
        pieces = Pieces(self._replay._setup.box, self._replay._setup.heroes)
        for event in self._past:
            pieces.apply(event)
        return pieces

    def __repr__(self) -> str:
        return position_text(self._pieces())

    def _repr_png_(self) -> bytes:
        from nwsim.views.figure import as_image

        return as_image(self.draw(), "png")


class Box(contents.Box):
    """The components and rules to play with. `box["cards.skull"]` gives one value."""

    def draw(self) -> "Figure":
        """The board, with every space, name and tile."""
        from nwsim.views.board.picture import board_figure

        return board_figure(self)

    def _repr_png_(self) -> bytes:
        from nwsim.views.figure import as_image

        return as_image(self.draw(), "png")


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


def open_box(path: BoxSource = None) -> Box:
    """The standard box, or a box file laid over it. In a notebook it draws its board.

    Raises:
        InputError: The file is not valid, or the game cannot be set up with it.
    """
    box = contents.open_box(path)
    contents.check_playable(box, HEROES)
    return Box(**{each.name: getattr(box, each.name) for each in fields(box)})
