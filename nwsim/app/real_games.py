"""The log of the family's real games, and what it and the recorded games say."""

import datetime
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import msgspec

from nwsim.ai.builtin.family import with_skill
from nwsim.analyses.fit import Fit
from nwsim.analyses.fit.real_games import Forecast
from nwsim.analyses.levels.sheet import caveat
from nwsim.analyses.requests import MOST_RECORDS, FitRequest, RunRequest
from nwsim.api.studies import analyse
from nwsim.app import levels
from nwsim.app.boxes import playable_box
from nwsim.app.family import USUAL_SKILL, Family
from nwsim.app.folder import GAME, LOG, Folder, Missing
from nwsim.box.playable import check_playable
from nwsim.errors import InputError
from nwsim.games.log import MOST_GAMES, Log, Minutes, Player, RealGame
from nwsim.language import listing, tr
from nwsim.play.progress import Progress
from nwsim.studies.spreadsheets import as_csv
from nwsim.views.names import box_name
from nwsim.views.wording import hero_text, percent

FILE, GAMES_A_ROW = "log", 3000
BEST_RATE, NEAR = 0.65, 0.2  # of the level to suggest


class NewEntry(msgspec.Struct, forbid_unknown_fields=True):
    id: Annotated[str, msgspec.Meta(pattern=r"^\w{1,40}$")]  # so that sending it twice adds one
    date: datetime.date
    won: bool
    minutes: Minutes
    level: tuple[str, int] | None = None  # an answer, and one of its levels


class Entry(msgspec.Struct):
    id: str
    date: datetime.date
    won: bool
    minutes: int
    level: str
    players: str
    is_removed: bool


class Learned(msgspec.Struct):
    skill: float
    sentences: list[str]
    next_level: str
    caveat: str
    pace: tuple[int, int] | None  # the seconds of a turn and of a fight
    forecasts: list[Forecast]


def _log_in(folder: Folder) -> Log:
    try:
        return Log.of(folder.read(LOG, FILE)) if folder.version(LOG, FILE) else Log()
    except InputError as error:
        raise InputError(f"{folder.relative(LOG, FILE)}: {error}") from None


def _names(players: Sequence[Player]) -> str:
    return listing(player.name or hero_text(player.hero) for player in players)


def entries(folder: Folder) -> list[Entry]:
    """The newest first."""
    games = sorted(_log_in(folder).games, key=lambda game: game.date)
    return [
        Entry(
            *(game.id, game.date, game.won, game.minutes),
            tr(game.level) if game.level else tr("no house rules"),
            *(_names(game.players), game.is_removed),
        )
        for game in reversed(games)
    ]


def add_entry(folder: Folder, family: Family, new: NewEntry) -> list[Entry]:
    players, level = family.players, None
    if new.level:
        found = levels.level_of(folder, *new.level)
        seats = {seat.hero: Player(seat.hero, seat.skill, seat.name) for seat in family.seats}
        players = [seats.get(hero, Player(hero, USUAL_SKILL)) for hero in found.results[0].heroes]
        box, level = levels.box_of_level(folder, *new.level, len(players)), found.name
    else:
        family.check_party()
        box = playable_box(folder, family.box or "")
    check_playable(box, [player.hero for player in players])
    with folder.locked():
        log = _log_in(folder)
        if len(log.games) >= MOST_GAMES:
            raise InputError(tr("the log is full: it holds {most:,} games.", most=MOST_GAMES))
        if all(game.id != new.id for game in log.games):
            number = log.number_of(box)
            log.games.append(
                RealGame(new.id, new.date, new.won, new.minutes, level, players, number)
            )
            folder.write(LOG, FILE, log.as_bytes())
    return entries(folder)


def set_removed(folder: Folder, id: str, is_removed: bool) -> list[Entry]:
    with folder.locked():
        log = _log_in(folder)
        if not (found := [game for game in log.games if game.id == id]):
            raise Missing(tr("that game is not in the log."))
        found[0].is_removed = is_removed
        folder.write(LOG, FILE, log.as_bytes())
    return entries(folder)


def spreadsheet(folder: Folder) -> bytes:
    log = _log_in(folder)
    return as_csv(
        [
            {
                tr("date"): game.date.isoformat(),
                tr("won"): tr("yes") if game.won else tr("no"),
                tr("level"): tr(game.level) if game.level else "",
                tr("minutes"): game.minutes,
                tr("players"): _names(game.players),
                tr("heroes"): listing(hero_text(player.hero) for player in game.players),
                tr("box"): box_name(log.boxes[game.box].name),
            }
            for game in sorted(log.games, key=lambda game: game.date)
            if not game.is_removed
        ]
    )


def learn(
    games: Sequence[str], family: Family, progress: Progress, cancel: threading.Event
) -> Learned:
    """A job, which runs in the folder. `games` are the recorded ones that show the skill."""
    folder = Folder(Path.cwd())
    files = [folder.relative(GAME, game) for game in games[: MOST_RECORDS - 1]]
    if any(not game.is_removed for game in _log_in(folder).games):
        files.append(folder.relative(LOG, FILE))
    if not files:
        raise InputError(tr("first log a real game, or play one here with people in all seats."))
    fit = analyse(FitRequest(*files, games=GAMES_A_ROW), progress, cancel)._answer
    assert isinstance(fit, Fit)
    skill, _, *others = fit.findings()  # the second is about one box, and the levels say more
    real = fit.real_games
    return Learned(
        *(fit.skill, [skill, *others]),
        _next_level(folder, family, fit.skill, progress, cancel),
        caveat(fit),
        (real.turn_seconds, real.fight_seconds) if real else None,
        real.forecasts if real else [],
    )


def _next_level(
    folder: Folder, family: Family, skill: float, progress: Progress, cancel: threading.Event
) -> str:
    """Of the newest levels for this party, the one that such a table wins about 2 times in 3."""
    heroes, rates = {player.hero for player in family.players}, dict[str, float]()
    for answer in levels.listed_answers(folder, family):
        for number, level in enumerate(answer.levels):
            if set(level.heroes) == heroes and answer.standing.box == family.box:
                request = RunRequest(
                    box=levels.box_of_level(folder, answer.name, number, len(heroes)),
                    heroes=level.heroes,
                    policy=with_skill(skill),
                    games=GAMES_A_ROW,
                    keep_games=False,
                )
                rates[level.name] = analyse(request, progress, cancel)._answer.rows[0].win_rate
        if rates:
            return advice_on(rates)
    return tr("Find your levels under Our rules, and the next one to play is named here.")


def advice_on(rates: dict[str, float]) -> str:
    best = min(rates, key=lambda name: abs(rates[name] - BEST_RATE))
    each = (tr("{rate} at {level}", rate=percent(rate, 0), level=n) for n, rate in rates.items())
    figures = tr("A table with the skill that your games show wins {rates}.", rates=listing(each))
    if abs(rates[best] - BEST_RATE) > NEAR:
        advice = tr("No level comes near 2 wins in 3. Take over that skill, and find new levels.")
    else:
        advice = tr("Play {level} next: it comes nearest to 2 wins in 3.", level=best)
    return f"{advice} {figures}"
