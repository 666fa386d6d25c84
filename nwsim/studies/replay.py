"""One game of a run, played once more with its log on."""

import os
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from nwsim.ai.teams import TeamSource, team_for
from nwsim.box.spelling import plain_key
from nwsim.engine.loop import OUTCOME
from nwsim.engine.state import OUTCOMES
from nwsim.errors import InputError, Option, unknown
from nwsim.games.asking import plan_of
from nwsim.games.events import Event, named_events
from nwsim.games.forecasts import Forecaster
from nwsim.games.pieces import Pieces
from nwsim.play.chunks import chunk_of, play_chunk
from nwsim.play.setups import Setup
from nwsim.play.workers import Workers
from nwsim.quantities import MAX_GAMES, read_count
from nwsim.user_files import save

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class NoSuchGame(LookupError):
    """None of the games searched ended in the way that was asked for."""


def read_game(game: object, games: int | None) -> int:
    number = 0 if game is None else read_count(Option("game"), game, 0, MAX_GAMES - 1)
    if games is not None and number >= games:
        raise InputError(
            f"a run of {Option('games')} {games} has no game {number}. "
            f"Games count from 0, so its last is {games - 1}.",
            Option("game"),
        )
    return number


def read_outcome(outcome: object) -> str:
    name = plain_key(str(outcome))
    if name not in OUTCOMES:
        raise InputError(unknown("outcome", outcome, OUTCOMES), Option("find"))
    return name


def find_game(setup: Setup, workers: Workers, seed: int, outcome: str, games: range) -> int:
    """The first of these games to end in this way."""
    workers.progress.expect(len(games))
    first = games.start
    for _, played in workers.play([chunk_of(setup, seed, games.start, games.stop)]):
        found = np.flatnonzero(played.records[:, OUTCOME] == OUTCOMES.index(outcome))
        if found.size:
            return first + int(found[0])
        first += len(played.records)
    raise NoSuchGame(
        f"none of games {games.start:,} to {games.stop - 1:,} of seed {seed} ends in {outcome!r}. "
        f"Search further with a larger {Option('games')}, or try another {Option('policy')} or box."
    )


class Replay:
    """One game: its `events`, `outcome`, `game`, `seed` and `assumed`. It prints as a story."""

    def __init__(self, setup: Setup, seed: int, game: int, estimate: bool = False) -> None:
        log = play_chunk(replace(chunk_of(setup, seed, game, game + 1), watched=True)).log
        assert log is not None
        self._setup, self._log = setup, log
        self.seed, self.game, self.assumed = seed, game, setup.box.assumed
        self.events: list[Event] = named_events(log, setup.box, setup.heroes)
        self.outcome: str = self.events[-1]["outcome"]
        if estimate:
            turns = (event for event in self.events if event["type"] == "turn")
            for event, chance in zip(turns, Forecaster(setup).win_chances(log), strict=True):
                event["win_chance"] = float(chance)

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
        from nwsim.views.replay.page import replay_page

        save(path, replay_page(self).encode())

    def __repr__(self) -> str:
        from nwsim.views.replay.story import story_text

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
        from nwsim.views.replay.story import plan_text

        team, replay = team_for(policy), self._replay
        plan = plan_of(team, replay._setup, replay._log, self._past, (replay.seed, replay.game))
        return plan_text(team.name, plan, self._pieces())

    def _pieces(self) -> Pieces:
        pieces = Pieces(self._replay._setup.box, self._replay._setup.heroes)
        for event in self._past:
            pieces.apply(event)
        return pieces

    def __repr__(self) -> str:
        from nwsim.views.replay.story import position_text

        return position_text(self._pieces())

    def _repr_png_(self) -> bytes:
        from nwsim.views.board.picture import as_image

        return as_image(self.draw(), "png")
