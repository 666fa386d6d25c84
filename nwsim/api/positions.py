"""`Position`: any moment of a game, as a value."""

import os
import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict, TypeVar, Unpack

from nwsim.ai.policy import Team
from nwsim.ai.seating import fresh_memory
from nwsim.ai.teams import TeamSource, team_for
from nwsim.ai.tuned_files import split_file
from nwsim.box.layers import Settings
from nwsim.box.variants import VariantSource
from nwsim.engine.driver import Memory
from nwsim.engine.luck import game_key
from nwsim.engine.moves import Move
from nwsim.engine.positions import GameState, Kit
from nwsim.engine.starts import first_game, state_of
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.errors import InputError, suggestion
from nwsim.games.asking import AskedTeam, key_of, plan_from
from nwsim.games.film import Frame, Pieces, frames
from nwsim.jit import read_only
from nwsim.language import tr
from nwsim.play.parties import Heroes
from nwsim.play.setups import BoxSource, Setup, StartSource, single_setup
from nwsim.user_files import POSITION, save
from nwsim.views.names import settings_text
from nwsim.views.replay.story import plan_text, position_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Kind = TypeVar("Kind", bound=Memory)


class TableOptions(TypedDict, total=False):
    """As for `simulate`, but one of each."""

    players: int | None
    heroes: Heroes
    box: BoxSource
    variant: VariantSource | None
    set: Settings | None


class Moment(NamedTuple):
    """Where in a replay a position was taken. The engine may have run on from there."""

    title: str
    where: str
    pieces: Pieces
    coming: Sequence[Frame]  # up to where the engine waits


_last_asked = threading.local()  # seating a team takes far longer than asking it


class Position:
    """A game that waits for a decision or for luck, or is over. It never changes.

    Make one with `start` or `load`, or take one from a replay. It draws itself in a notebook.
    """

    def __init__(self, _state: GameState, _moment: Moment | None = None) -> None:
        self._state, self._moment = _state.past_quiet(), _moment

    @classmethod
    def start(cls, **options: Unpack[TableOptions]) -> "Position":
        """The set-up, before the first card is dealt. By default three heroes play."""
        kit = kit_for(_setup(options, None))
        return cls(GameState.settling(kit, first_game(None, kit)))

    @classmethod
    def load(cls, path: str | os.PathLike[str], **options: Unpack[TableOptions]) -> "Position":
        """Reads a position file. A saved one brings its own box, unless `box` gives another."""
        setup = _setup(options, path)
        assert setup.start is not None
        return cls(state_of(setup.start, kit_for(setup)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a position file, with its box. It replaces only an unchanged one of nwsim's."""
        text = replace(self._state.start(), box=self._state.kit.box).as_text()
        heading = tr("# A position of Nachtwacht, saved by nwsim.")
        save(path, f"{heading}\n{text}".encode(errors="replace"), POSITION)

    @property
    def outcome(self) -> str | None:
        """None, or "win", "all_dead", "out_of_cards" or "stalled"."""
        return self._state.outcome

    def actions(self) -> list[Move]:
        """The legal actions. There are none where luck falls, or if the game is over."""
        return self._state.actions()

    def chances(self) -> list[tuple[Move, float]]:
        """Where luck falls, all that it can bring, each with its probability."""
        return self._state.chances()

    def after(self, action: int | str) -> "Position":
        """The next position. It takes one of `actions` or `chances`, or the words of one."""
        return Position(self._state.after(action))

    def choice(self, policy: TeamSource) -> Move:
        """The action that a policy takes here, with a fresh memory."""
        if not self._state.is_question:
            cause = tr("the game is over") if self.outcome else tr("luck falls next; see chances()")
            raise InputError(tr("there is nothing to choose here: {cause}.", cause=cause))
        return self._asked(policy)(self._state)

    def ask(self, policy: TeamSource) -> str:
        """What a policy would do from here until the next luck, in plain words."""
        team, state, pieces = team_for(policy), self._state, self._pieces()
        is_same_turn = state.game.turns == pieces.turn
        moves = plan_from(state, self._asked(team))[0] if is_same_turn else []
        coming = [
            *(self._moment.coming if self._moment else ()),
            *frames(state.kit, state.game, moves),
        ]
        return plan_text(team.name, pieces, coming, state, moves)

    @property
    def game(self) -> Game:
        """What a policy gets as `game`. Whatever the position leaves unknown has been drawn."""
        return read_only(self._state.settled(key_of(self._state)))

    @property
    def box(self) -> Tables:
        """What a policy gets as `box`."""
        return self._state.kit.tables

    def memory(self, kind: type[Kind] = Memory, seed: int = 0) -> Kind:  # type: ignore[assignment]
        """A fresh `memory` for a policy: of this subclass, and with chance from this seed."""
        memory: Any = fresh_memory(kind, self.box)
        memory._stream, vars(memory)["notes"] = game_key(seed, 0), {}
        return memory

    def draw(self) -> "Figure":
        """The board with its pawns, monsters and tiles, and the hands below it."""
        from nwsim.views.board.picture import position_figure

        return position_figure(
            self._pieces(), self._moment.title if self._moment else tr("Position")
        )

    def _asked(self, policy: TeamSource) -> AskedTeam:
        """A name or a file may be read anew, so only a built-in's name or a team is remembered."""
        where = self._moment.where if self._moment else tr("the position")
        is_fixed = isinstance(policy, Team) or (isinstance(policy, str) and not split_file(policy))
        key = policy, self._state.kit, where
        if not is_fixed or getattr(_last_asked, "key", None) != key:
            _last_asked.team = AskedTeam(team_for(policy), self._state.kit, where)
        _last_asked.key, asked = key, _last_asked.team
        return asked

    def _pieces(self) -> Pieces:
        return self._moment.pieces if self._moment else Pieces(self._state.kit, self._state.game)

    def __eq__(self, other: object) -> bool:
        return self._state == other._state if isinstance(other, Position) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._state)

    def __repr__(self) -> str:
        is_ahead = bool(self._moment and self._moment.coming)
        return position_text(self._pieces(), None if is_ahead else self._state)

    def _repr_png_(self) -> bytes:
        from nwsim.views.figure import as_image

        return as_image(self.draw(), "png")


def _setup(options: TableOptions, start: StartSource) -> Setup:
    for name in options.keys() - TableOptions.__annotations__.keys():
        raise TypeError(f"unknown option {name!r}.{suggestion(name, TableOptions.__annotations__)}")
    return single_setup(tr("a position"), **options, start=start, checked=False)


def kit_for(setup: Setup) -> Kit:
    """The box goes by the name of its variant, and no file gives it any more."""
    name = (
        f"{setup.variant} with {settings_text(setup.settings)}" if setup.settings else setup.variant
    )
    return Kit(replace(setup.box, name=name, file=""), setup.heroes)
