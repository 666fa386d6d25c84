"""The review of a game that was played here."""

import threading
from dataclasses import replace
from pathlib import Path

import msgspec

from nwsim.ai.policy import Team
from nwsim.analyses.requests import ReviewRequest
from nwsim.analyses.review.findings import Review
from nwsim.api.studies import analyse
from nwsim.app.folder import GAME, REVIEW, Folder, store_answer, stored_answer, version_of
from nwsim.games.records import PERSON, recorded_game
from nwsim.language import language, tr
from nwsim.play.progress import Progress


class Verdict(msgspec.Struct):
    in_short: str
    findings: list[str]
    mistakes: list[str]
    turns: list[int]  # of the first mistakes, which are those that people made


def review_name(folder: Folder, game: str) -> str:
    """An undo may lead to another end, and the plans are worded in one language."""
    return f"{game[:60]}-{version_of(folder.read(GAME, game))[:8]}-{language()}"


def review(game: str, progress: Progress, cancel: threading.Event) -> Verdict:
    """A job, which runs in the folder."""
    folder = Folder(Path.cwd())
    name = review_name(folder, game)
    is_stored = folder.path(REVIEW, name).exists()
    if not is_stored or stored_answer(folder, REVIEW, name, Review).own_moves is None:
        request = ReviewRequest(folder.relative(GAME, game))
        store_answer(folder, REVIEW, name, analyse(request, progress, cancel)._answer)
    answer = stored_answer(folder, REVIEW, name, Review)
    headline, *findings = answer.findings()
    turns = [mistake.turn for mistake in answer.mistakes]
    return Verdict(headline, findings, answer.mistake_sentences(), turns)


def review_page(folder: Folder, game: str) -> str:
    answer = stored_answer(folder, REVIEW, review_name(folder, game), Review)
    played = recorded_game(folder.existing(GAME, game))
    if PERSON in played._setup.team.name.split("+"):  # seats, which are no policy's name
        players = tr("of people and the computer") if played._computer_heroes else tr("of people")
        played._setup = replace(played._setup, team=Team(players, ()))
    return answer.page(played)
