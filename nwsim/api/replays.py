"""The Python twins of `nwsim replay` and `nwsim box draw`."""

import os
from dataclasses import fields
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

from nwsim.ai.teams import Seats
from nwsim.api.positions import Moment, Position, kit_for
from nwsim.box import contents
from nwsim.box.components import HEROES
from nwsim.box.layers import Settings
from nwsim.box.playable import check_playable
from nwsim.box.starts import SET_UP
from nwsim.engine.moves import QUIET
from nwsim.engine.positions import Kit
from nwsim.errors import InputError, PolicyError
from nwsim.games.film import Frame, Pieces
from nwsim.games.records import open_record, save_record
from nwsim.games.replay import PlayedGame, find_game, read_game, read_outcome
from nwsim.language import tr
from nwsim.play.parties import Heroes, Players
from nwsim.play.setups import (
    Boxes,
    BoxSource,
    Policies,
    StartSource,
    Variants,
    last_box,
    open_table,
    plan_setups,
    without_plain_box,
)
from nwsim.play.workers import Workers
from nwsim.quantities import read_count, read_games, read_seed
from nwsim.user_files import REPLAY_PAGE, save
from nwsim.views.progress import shown_progress
from nwsim.views.replay.page import replay_page
from nwsim.views.replay.story import first_row_notice, story_text, title_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Replay(PlayedGame):
    """One game: its `events`, `outcome`, `game`, `seed` and `assumed`. It prints as a story."""

    def position(self, turn: int | None = None, *, event: int | None = None) -> Position:
        """The table as a turn begins, or just after `events[event]`. By default, at the end.

        Turn 0 is the set-up, before any card is dealt. If an event falls between two moves, the
        position shows that moment, and plays on from the next question or luck.
        """
        if turn is not None and event is not None:
            raise InputError(tr("give turn or event, not both: each names a position."))
        total = len(self.events)
        if turn is None and event is None:
            return self._after(total)
        if turn is None:
            return self._after(read_count("event", event, -total, total - 1) % total + 1)
        starts = {e["turn"]: n + 1 for n, e in enumerate(self.events) if e["type"] == "turn"}
        if not self._setup.start or self._setup.start.turn == SET_UP:
            starts[0] = 0
        return self._after(starts[read_count("turn", turn, min(starts), max(starts))])

    @cached_property
    def _kit(self) -> Kit:
        return kit_for(self._setup)

    def _after(self, events_done: int) -> Position:
        pieces, made, coming = Pieces(self._kit, self._first_game()), 0, []
        for number, shot in enumerate(self._shots()):
            if number < events_done:
                pieces, made = shot.pieces, shot.moves_made
            elif all(str(move) == QUIET for move in self._moves[made : shot.moves_made]):
                coming.append(Frame(self.events[number], shot.pieces))
            else:
                break
        if events_done == len(self.events):
            made = len(self._moves)
        state, _ = next(islice(self._steps(), made, None))
        where = (
            tr("the position")
            if self.seed is None
            else tr("seed {seed}, game {game}", seed=self.seed, game=self.game)
        )
        return Position(state, Moment(title_of(self), where, pieces, coming))

    def as_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        start = self._setup.start
        return {
            "game": self.game,
            "seed": self.seed,
            "outcome": self.outcome,
            **self._setup.labels(),
            "assumed": list(self.assumed),
            **({"position": start.as_table()} if start else {}),
            "events": self.events,
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the game's record, for `review` and `open_game`."""
        save_record(self, path)

    def save_html(self, path: str | os.PathLike[str]) -> None:
        """Writes one page that steps through the game, and needs no network."""
        save(path, replay_page(self).encode(), REPLAY_PAGE)

    def __repr__(self) -> str:
        return story_text(self)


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
    seat: Seats = None,
    box: Boxes = None,
    variant: Variants = None,
    set: Settings | None = None,
    start: StartSource = None,
    games: int | str | None = None,
    jobs: int | str | None = None,
    scheduler: str | None = None,
) -> Replay:
    """Plays one game of a run again, as `nwsim replay` does.

    Args:
        game: Its number in the run, from 0.
        find: "win", "all_dead", "out_of_cards" or "stalled": take the first game from `game` on
            that ends so.
        estimate: Add the chance to win if `expert` plays on, as `win_chance` in each turn.
        games: The length of the run, which bounds `game` and `find`.

    The other arguments and the errors are those of `simulate`. If they give several rows, this
    replays the first and says so.

    Raises:
        LookupError: `find` found no such game.
        PolicyError: A policy failed. The error's `replay` is the game up to there.
    """
    count, run_seed = read_games(games), read_seed(seed)
    number, outcome = read_game(game, count), None if find is None else read_outcome(find)
    with shown_progress() as progress:
        with Workers(jobs, progress, scheduler) as workers:
            first, boxes = open_table(start, box, variant, set)
            setups = plan_setups(
                players, heroes, policy, last_box(boxes), set, variant, seat=seat, start=first
            )
            setup, *others = without_plain_box(setups)
            if others:
                progress.notice(first_row_notice(setup, others))
            if outcome:
                searched = range(number, count or number + setup.default_games)
                try:
                    number = find_game(setup, workers, run_seed, outcome, searched)
                except PolicyError as error:  # that game is then the one to tell
                    Replay._played(setup, run_seed, error._failure.games.first)
                    raise
        played = Replay._played(setup, run_seed, number)
        if estimate:
            played._estimate(progress, setup.team.learned)
        return played


def open_game(path: str | os.PathLike[str], *, estimate: bool = False) -> Replay:
    """Opens a game record. It needs no box file, and runs no code.

    Raises:
        InputError: The record is damaged. The message names the move at which it goes wrong.
    """
    played = open_record(path, Replay)
    if estimate:
        with shown_progress() as progress:
            played._estimate(progress)
    return played


def open_box(path: BoxSource = None) -> Box:
    """The standard box, or a box file laid over it. In a notebook it draws its board.

    Raises:
        InputError: The file is not valid, or the game cannot be set up with it.
    """
    box = contents.open_box(path)
    check_playable(box, HEROES)
    return Box(**{each.name: getattr(box, each.name) for each in fields(box)})
