"""Thousands of games, turn by turn and event by event."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from nwsim.ai.policy import Team
from nwsim.ai.teams import Seats
from nwsim.box.board import board_of
from nwsim.box.layers import Settings
from nwsim.engine.observing import Noted, Tracer
from nwsim.errors import InputError, Option
from nwsim.language import counted, tr
from nwsim.play.chunks import chunk_of
from nwsim.play.parties import Heroes, Players
from nwsim.play.setups import Boxes, Policies, Setup, Variants, single_setup
from nwsim.play.workers import Workers
from nwsim.quantities import read_count, read_seed
from nwsim.views.assumptions import assumed_line_for
from nwsim.views.board.naming import space_texts
from nwsim.views.progress import shown_progress

if TYPE_CHECKING:
    import pandas as pd

    from nwsim.games.traces import TraceTables

USUAL_GAMES, MOST_GAMES = 1000, 20_000
MOST_EVENTS = 50_000_000  # games that stall have a hundred times the usual number


class Trace:
    """`turns` and `events` are DataFrames. Their `game` is the number that `replay` takes."""

    def __init__(self, setup: Setup, seed: int, games: int, noted: Noted) -> None:
        self._setup, self._games, self._noted = setup, games, noted
        self.seed, self.assumed = seed, setup.box.assumed

    @cached_property
    def turns(self) -> "pd.DataFrame":
        """The table as each turn begins, whether the turn had a fight, and how the game ended."""
        return self._marked(self._tables.turns())

    @cached_property
    def events(self) -> "pd.DataFrame":
        """All that happened, in order. A column is empty where it does not apply to the `type`."""
        return self._marked(self._tables.events())

    @cached_property
    def _tables(self) -> "TraceTables":
        from nwsim.games.traces import TraceTables

        return TraceTables(self._setup, self._noted, space_texts(board_of(self._setup.box.values)))

    def _marked(self, frame: "pd.DataFrame") -> "pd.DataFrame":
        frame.attrs.update(seed=self.seed, assumed=self.assumed)
        return frame

    def __repr__(self) -> str:
        events, turns = (len(each) for each in self._noted)
        sizes = tr(
            "{games}, {turns:,} turns and {events:,} events",
            games=counted(self._games, "game", "games"),
            turns=turns,
            events=events,
        )
        return tr(
            "A trace of {sizes}: see .turns and .events.\n{assumed}",
            sizes=sizes,
            assumed=assumed_line_for(self._setup.box),
        )


def trace(
    *,
    games: int | str | None = None,
    seed: int | str | None = None,
    players: Players = None,
    heroes: Heroes = None,
    policy: Policies = None,
    seat: Seats = None,
    box: Boxes = None,
    variant: Variants = None,
    set: Settings | None = None,
    jobs: int | str | None = None,
    scheduler: str | None = None,
) -> Trace:
    """Plays the games of one row of `simulate`, and keeps every turn and every event.

    It plays 1,000 games by default and 20,000 at most, with three heroes unless told otherwise.
    """
    count = read_count(Option("games"), USUAL_GAMES if games is None else games, 1, MOST_GAMES)
    first_seed, parts, noted = read_seed(seed), [], 0
    with shown_progress() as progress, Workers(jobs, progress, scheduler) as workers:
        row = {"heroes": heroes, "policy": policy, "seat": seat, "box": box, "variant": variant}
        setup = single_setup("trace", players=players, set=set, **row)
        progress.expect(count)
        for _, played in workers.play([chunk_of(setup, first_seed, 0, count).observed(Tracer())]):
            assert played.noted
            parts.append(played.noted)
            if (noted := noted + len(played.noted[0])) > MOST_EVENTS:
                raise InputError(
                    tr(
                        "these games have over {most_events:,} events. Trace fewer.",
                        most_events=MOST_EVENTS,
                    ),
                    Option("games"),
                )
    events, turns = (np.concatenate(each) for each in zip(*parts, strict=True))
    return Trace(replace(setup, team=Team(setup.team.name, ())), first_seed, count, (events, turns))
