"""Running an analysis on a request."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypeVar

from nwsim.background import cancelled_by
from nwsim.box.checking import unplayed_notices
from nwsim.command_lines import flags_for
from nwsim.engine.positions import Kit
from nwsim.engine.starts import state_of, unknowns_in
from nwsim.errors import Cancelled, InputError, PolicyError, RunError, notice, notices_to
from nwsim.jit.cache import on_compile
from nwsim.language import Translations, language, tr
from nwsim.play.chunks import Chunk, Played, chunk_of
from nwsim.play.progress import Progress
from nwsim.play.setups import Setup, last_box, open_table, plan_setups
from nwsim.play.workers import Workers
from nwsim.studies.expectations import WIN_RATE
from nwsim.studies.game_tables import Games, RowOfGames
from nwsim.studies.requests import Request
from nwsim.studies.rows import RecordStore, Row, detail_of, equal_rows
from nwsim.studies.summary import (
    Detail,
    Lazy,
    StartNote,
    Summary,
    SummaryFields,
    from_json,
    to_json,
)
from nwsim.user_files import user_path

if TYPE_CHECKING:
    from nwsim.studies.journal import Recorder

R = TypeVar("R", bound=Request)

MAX_GAMES_KEPT = 10**8
FIRST_ROUND_SHARE = 0.25  # of a team's usual number of games


class Analysis(ABC, Generic[R]):
    """One question's work. Making one checks the request and plans, but plays and writes nothing.

    A study goes on by running again, so `play` may depend only on the request and the games.
    """

    NAME: ClassVar[str]
    ANSWER: ClassVar[type[Summary]]
    TAKES_ONE_BOX: ClassVar[bool] = False
    SHOWS_EXPERIENCE: ClassVar[bool] = False  # also without the details

    setups: Sequence[Setup]  # a subclass sets these: the rows that were asked for

    def __init__(self, request: R) -> None:
        self.request, self.translations = request, Translations()
        # The files are read once, in case they are edited.
        self.start, boxes = open_table(request.start, request.box, request.variant, request.set)
        self.boxes = [last_box(boxes)] if self.TAKES_ONE_BOX else boxes
        self.plain_box = self.boxes[0]
        self.choices: Mapping[str, object] = request.stored  # what else decides the figures

    @abstractmethod
    def play(self, study: "Study") -> tuple[Sequence[Row], Summary]:
        """Returns the rows of the answer, and the answer."""

    def plan(self, **changed: Any) -> list[Setup]:
        """The set-ups that the request's options give. It takes the keywords of `plan_setups`."""
        shared = "players", "heroes", "policy", "seat", "variant"
        given = {key: getattr(self.request, key) for key in shared}
        given |= {"settings": self.request.set, "box": self.boxes, "start": self.start}
        return plan_setups(**given | changed, parties=self.request.parties)

    def size(self, setup: Setup) -> tuple[int, int]:
        """For an estimate: how many rows one of the set-ups leads to, and the games of each."""
        return 1, self.games_for(self.setups)

    def games_for(self, setups: Sequence[Setup], share: float = 1.0) -> int:
        """What the user asked, or else a share of the slowest policy's usual number."""
        if self.request.games:
            return self.request.games
        if any(each.default_games * 10 < each.team.default_games for each in setups):
            notice(
                tr(
                    "expert searches deeply on so small a box, so it plays few games by "
                    "default. expert:effort=low is far quicker."
                )
            )
        return max(int(share * min(each.default_games for each in setups)), 1)


class Outcome(NamedTuple):
    """All that a study gives, whether it has just been played or was stored."""

    answer: Summary
    details: Sequence[Detail] = ()
    games: Games | None = None  # None if they were not kept


def run_study(
    analysis: Callable[[R], Analysis[Any]],
    request: R,
    progress: Progress,
    cancel: threading.Event | None = None,
) -> Outcome:
    """What was played is stored however this ends.

    A KeyboardInterrupt or `Cancelled` leaves with the `Summary` so far as its `summary_so_far`.
    """
    jobs, scheduler = request.jobs, request.scheduler
    with on_compile(progress.compiling), Workers(jobs, progress, scheduler, cancel) as workers:
        with cancelled_by(cancel), notices_to(progress.notice):  # planning may compile a plug-in
            planned = analysis(request)
        study = Study(planned, workers)
        with study._closing(), notices_to(progress.notice):
            return study._outcome(*planned.play(study))


class Study:
    """Plays the rows of an analysis, and stores their games if the request names a folder."""

    def __init__(self, analysis: Analysis[Any], workers: Workers) -> None:
        self.workers, self.progress = workers, workers.progress
        self._analysis, self._request = analysis, analysis.request
        self.translations = analysis.translations
        request = analysis.request
        self.folder = None if request.out is None else user_path(request.out)
        self._wants_details = bool(request.details)
        self._store = RecordStore() if request.keep_games and not self.folder else None
        self._shown: list[Row] = []
        self._games_played = 0  # stored ones included
        self._position = _start_note(analysis.setups[0])
        for key in _idle_settings(analysis.setups):
            self.progress.notice(
                tr("{key} changes nothing here: the position is past the set-up.", key=key)
            )
        for text in unplayed_notices([(each.box, each.heroes) for each in analysis.setups]):
            self.progress.notice(text)
        self._recorder: Recorder | None = None
        if self.folder:
            from nwsim.studies import journal, manifests  # only stored studies pay for its imports

            header, asked = Summary(**self._fields(analysis.setups)), to_json(analysis.choices)
            plan = manifests.Plan(header, asked, analysis.setups, analysis.plain_box)
            self._recorder = journal.Recorder(self.folder, plan, self._shown, workers)

    def row(self, setup: Setup, detailed: bool = True) -> Row:
        """One that is shown if the study is cut short. For trial games, make a plain `Row`."""
        watched = detailed and (self._wants_details or self.folder is not None)
        shows_experience = self._analysis.SHOWS_EXPERIENCE or (detailed and self._wants_details)
        shows_experience |= any(band.measure != WIN_RATE for band in self._request.bands)
        self._shown.append(Row(setup, self._store, watched, shows_experience))
        return self._shown[-1]

    def play(
        self, rows: Sequence[Row], goals: Sequence[int] | int, seed: int | None = None
    ) -> None:
        """Plays on until each row has its number of games."""
        goals = [goals] * len(rows) if isinstance(goals, int) else goals
        self.expect(rows, goals)
        for _ in self.stream(rows, goals, seed):
            pass

    def expect(self, rows: Sequence[Row], goals: Sequence[int]) -> None:
        if self._store and sum(goals) > MAX_GAMES_KEPT:
            raise InputError(
                tr(
                    "{games:,} games are too many to keep a row for each; the limit is "
                    "{max_games_kept:,}. Pass keep_games=False for the summary alone.",
                    games=sum(goals),
                    max_games_kept=MAX_GAMES_KEPT,
                )
            )
        self.progress.expect(sum(goals) - sum(row.tally.games for row in rows))

    def stream(
        self, rows: Sequence[Row], goals: Sequence[int], seed: int | None = None
    ) -> Iterator[tuple[Row, Played]]:
        """Each row's games come in order, and the rows take turns."""
        turns = list(_in_rounds(rows, goals, self._request.seed if seed is None else seed))
        owners, chunks = [row for row, _ in turns], [chunk for _, chunk in turns]
        play = partial(self._recorder.play, owners) if self._recorder else self.workers.play
        try:
            for number, played in play(chunks):
                owners[number].add(played)
                self._games_played += len(played.records)
                yield owners[number], played
        except PolicyError as error:
            error.args = (f"{error}{_how_to_watch(error, owners)}",)
            raise

    def summary(self, rows: Sequence[Row]) -> SummaryFields:
        """The fields that every answer has, to pass to its class."""
        fields = self._fields([row.setup for row in rows] or self._analysis.setups)
        fields["rows"], fields["equal_rows"] = [row.figures() for row in rows], equal_rows(rows)
        fields["details"] = list(_details(rows)) if self._wants_details else None
        return fields

    def _fields(self, setups: Sequence[Setup]) -> SummaryFields:
        """With no rows yet."""
        return SummaryFields(
            rows=[],
            details=None,
            equal_rows=[],
            analysis=self._analysis.NAME,
            name=self._request.name,
            question=self._request.question,
            box=", ".join(dict.fromkeys(setup.box.name for setup in setups)),
            position=self._position,
            assumed=list(dict.fromkeys(key for setup in setups for key in setup.box.assumed)),
            open_readings=list(dict.fromkeys(k for each in setups for k in each.box.open_readings)),
            language=language(),
            translations=self._analysis.translations,
            seed=self._request.seed,
            command=self._request.command_line,
        )

    def _outcome(self, rows: Sequence[Row], answer: Summary) -> Outcome:
        answer = from_json(to_json(answer), type(answer))  # so it equals the stored one
        details = _details(rows) if answer.details is None else answer.details
        if self._recorder:
            return Outcome(
                answer, details, self._recorder.save(answer, details, rows, self._games_played)
            )
        kept = Games([RowOfGames.of(row.setup, row.records) for row in rows])
        return Outcome(answer, details, kept if self._store else None)

    @contextmanager
    def _closing(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt | Cancelled):
                so_far = Summary(**self._fields(self._analysis.setups))
                so_far.rows = [row.figures() for row in self._shown if row.tally.games]
                so_far.unfinished = True
                vars(error)["summary_so_far"] = so_far
            if self._recorder:
                self._close_after(error, self._recorder)
            raise
        if self._recorder:
            self._recorder.close()

    def _close_after(self, error: BaseException, recorder: "Recorder") -> None:
        try:
            recorder.close()
        except (InputError, RunError) as failure:
            if not isinstance(error, RunError):  # the first error is the one to raise
                self.progress.notice(
                    tr("The last games are not stored: {failure}", failure=failure)
                )
        if isinstance(error, RunError):
            error.args = (
                tr(
                    "{error} The same command goes on from what {folder} holds.",
                    error=error,
                    folder=self.folder,
                ),
            )


def _start_note(setup: Setup) -> StartNote | None:
    if not (start := setup.start):
        return None
    unknowns = unknowns_in(state_of(start, Kit(setup.box, setup.heroes)))
    return StartNote(start.file or None, start.turn, start.pile is not None, *unknowns)


def _idle_settings(setups: Sequence[Setup]) -> list[str]:
    keys = filter(setups[0].is_fixed, ("rules.opening_cards", "rules.lives"))
    return [key for key in keys if any(key in setup.settings for setup in setups)]


def _how_to_watch(error: PolicyError, rows: Sequence[Row]) -> str:
    if error._failure:
        failed = error._failure.games
        flags = " ".join(flags_for({"seed": failed.seed, "game": failed.first}))
        for setup in (row.setup for row in rows):
            played = setup.team.name, setup.team.argument, setup.heroes, setup.box, setup.start
            if (
                played
                == (failed.team.name, failed.team.argument, failed.heroes, failed.box, failed.start)
                and setup.arguments
            ):
                return tr(
                    "\nTo see the game up to there: nwsim replay {flags} {arguments}",
                    flags=flags,
                    arguments=setup.arguments,
                )
    return tr(
        "\nnwsim.replay with that seed and game raises this too, with the story as its .replay."
    )


def _details(rows: Sequence[Row]) -> Sequence[Detail]:
    watched = [
        (n, row.tally, row.setup.heroes, row.setup.box.cards)
        for n, row in enumerate(rows)
        if row.tally.sums
    ]
    return Lazy(detail_of, watched)


def _in_rounds(rows: Sequence[Row], goals: Sequence[int], seed: int) -> Iterator[tuple[Row, Chunk]]:
    """Each round doubles the games of every row, so that a run cut short has figures for all."""
    behind = [(row, row.tally.games, goal) for row, goal in zip(rows, goals, strict=True)]
    share = FIRST_ROUND_SHARE
    while behind := [(row, done, goal) for row, done, goal in behind if done < goal]:
        for number, (row, done, goal) in enumerate(behind):
            if done < (end := min(max(int(share * row.setup.default_games), 1), goal)):
                yield row, replace(chunk_of(row.setup, seed, done, end), watched=row.watched)
                behind[number] = row, end, goal
        share *= 2
