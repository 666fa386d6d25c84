"""The site: its one page and its routes, which docs/app.md lists, on this computer alone."""

import errno
import json
import mimetypes
import re
import socket
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from nwsim.ai.builtin.expert.estimate import estimate_chance
from nwsim.ai.seating import compile_team
from nwsim.ai.teams import builtin_team
from nwsim.app import boxes, levels, reviews
from nwsim.app.folder import BOX, PHOTO, Folder, Missing
from nwsim.app.game_routes import game_routes, load_rules
from nwsim.app.games import Games, ListedGame
from nwsim.app.guard import (
    MOST_BYTES,
    MOST_PHOTO_BYTES,
    HttpRequest,
    endpoint,
    own_page,
    own_site_only,
)
from nwsim.app.jobs import Job, Jobs, Parts
from nwsim.box import components as parts
from nwsim.box.checking import is_stated
from nwsim.box.contents import standard_box
from nwsim.box.spelling import place_word, word
from nwsim.engine.loop import answer_afresh
from nwsim.engine.watching import watch_games
from nwsim.errors import InputError, Option, reason_for, writing
from nwsim.language import tr
from nwsim.views.board.naming import SIDE_NAMES
from nwsim.views.board.shapes import NEW_HERO_COLOURS
from nwsim.views.pages import render
from nwsim.views.readings import READINGS

HOST, USUAL_PORT = "127.0.0.1", 8765
STATIC = Path(__file__).with_name("static")
_STANDARD = "-"  # in a path, for the box that no file gives


@cache
def _messages() -> list[str]:
    scripts = "".join(path.read_text(encoding="utf-8") for path in STATIC.glob("*.js"))
    return [json.loads(text) for text in re.findall(r'\btr\(\s*("(?:[^"\\]|\\.)*")', scripts)]


def app_page() -> str:
    box = standard_box()
    places = [box["board.start"], *box["board.locations"], *box["board.junctions"]]
    facts = {
        "messages": {message: tr(message) for message in _messages()},
        "words": {name: word(name) for name in (*parts.CARDS, *parts.FACES)},
        "places": {name: place_word(name) for name in places},
        "sides": [(side, tr(name)) for side, name in SIDE_NAMES.items()],
        "readings": [(f"readings.{name}", tr(each.question)) for name, each in READINGS.items()],
        "stated": list(filter(is_stated, box.values)),
        **{"cards": parts.CARDS, "powers": parts.POWERS, "faces": parts.FACES},
        "heroes": parts.HEROES,
        **{"mostBytes": MOST_BYTES, "mostPhotoBytes": MOST_PHOTO_BYTES},
        **{"mostLocations": parts.MAX_LOCATIONS, "mostHeroes": parts.MAX_HEROES},
        "heroColours": NEW_HERO_COLOURS,
    }
    return render("app.html", facts=facts)


class Contents(msgspec.Struct):
    folder: str
    boxes: list[str]
    games: list[ListedGame]
    answers: list[levels.ListedAnswer]


def _load_computer(name: str) -> None:
    compile_team(builtin_team(name))
    answer_afresh.load()


def _load_hints() -> None:
    estimate_chance.load()


def _load_figures() -> None:
    watch_games.load()
    for name in boxes.FIGURE_POLICIES:
        compile_team(builtin_team(name))


class Site:
    def __init__(self, folder: Folder, jobs: Jobs) -> None:
        self._folder, self._jobs, self._games = folder, jobs, Games(folder)

    def warm_up(self) -> None:
        """On two cores, and what is needed first comes first. The page waits for parts by name."""
        quick = {name: partial(_load_computer, name) for name in ("skilled", "casual", "novice")}
        expert: Parts = {"hints": _load_hints, "expert": partial(_load_computer, "expert")}
        self._jobs.warm_up({"person": load_rules, "figures": _load_figures})
        self._jobs.warm_up({**quick, **expert})

    def application(self, port: int) -> ASGIApp:
        mimetypes.add_type("text/javascript", ".js")  # Windows may have been told otherwise
        folder, games, jobs = self._folder, self._games, self._jobs
        routes = {
            "GET /": lambda _: HTMLResponse(app_page()),
            "GET /api/folder": self._contents,
            "GET /api/boxes/{name}": lambda a: boxes.open_in_editor(folder, _box(a)),
            "PUT /api/boxes/{name}": self._save_box,
            "GET /api/boxes/{name}/figures": (
                lambda a: boxes.figures_for(boxes.playable_box(folder, _box(a)))
            ),
            "GET /api/boxes/{name}/photo": (
                lambda a: Response(folder.read(PHOTO, a.name), media_type="image/jpeg")
            ),
            "DELETE /api/boxes/{name}/photo": self._remove_photo,
            **game_routes(folder, games),
            "GET /api/jobs": lambda _: jobs.listed(),
            "POST /api/jobs": self._start_job,
            "DELETE /api/jobs/{name}": self._cancel_job,
            "GET /sheets/{name}": lambda a: own_page(levels.sheet_of(folder, a.name)),
        }
        photo = endpoint(lambda a: boxes.save_photo(folder, a.name, a.body), MOST_PHOTO_BYTES)
        listed = [
            *(
                Route(k.split()[1], endpoint(work), methods=k.split()[:1])
                for k, work in routes.items()
            ),
            Route("/api/boxes/{name}/photo", photo, methods=["PUT"]),
            Mount("/static", StaticFiles(directory=STATIC)),
        ]
        return own_site_only(Starlette(routes=listed), port)

    def _contents(self, _: HttpRequest) -> Contents:
        folder = self._folder
        shown = str(folder.root).encode(errors="replace").decode()
        answers = list(levels.listed_answers(folder))
        return Contents(shown, folder.names(BOX), list(self._games.listed()), answers)

    def _save_box(self, asked: HttpRequest) -> boxes.OpenBox:
        if asked.is_json:
            return boxes.save_draft(self._folder, _box(asked), asked.parsed(boxes.Draft))
        return boxes.copy_in(self._folder, _box(asked), asked.body)

    def _remove_photo(self, asked: HttpRequest) -> None:
        with writing(path := self._folder.existing(PHOTO, asked.name)):
            path.unlink()

    def _start_job(self, asked: HttpRequest) -> Job:
        job = asked.parsed(levels.LevelsJob | reviews.ReviewJob | reviews.FitJob)
        if isinstance(job, levels.LevelsJob):
            boxes.playable_box(self._folder, job.box)
            return self._jobs.start("levels", repr(job), partial(levels.find_levels, job))
        if isinstance(job, reviews.ReviewJob):
            name = reviews.review_name(self._folder, job.game)
            return self._jobs.start("review", name, partial(reviews.review, job.game))
        games = [game.name for game in self._games.listed() if game.shows_skill]
        return self._jobs.start("fit", "", partial(reviews.fit, games))

    def _cancel_job(self, asked: HttpRequest) -> Job:
        if not (asked.name.isdecimal() and len(asked.name) < 10):
            raise Missing(tr("there is no such job."))
        return self._jobs.cancel(int(asked.name))


def _box(asked: HttpRequest) -> str:
    return "" if asked.name == _STANDARD else asked.name


def serve(path: Path, port: int, announce: Callable[[str], None]) -> None:
    with _listening(port) as listener:
        port, folder = listener.getsockname()[1], Folder(path)
        site = Site(folder, Jobs(folder.root))
        config = uvicorn.Config(
            site.application(port), log_level="warning", ws="none", timeout_graceful_shutdown=1
        )
        site.warm_up()
        announce(f"http://{HOST}:{port}/")
        uvicorn.Server(config).run([listener])


def _listening(port: int) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        is_taken = error.errno == errno.EADDRINUSE
        raise InputError(
            tr(
                "cannot use port {port}: {reason}. Choose another with {option}.",
                port=port,
                reason=tr("it is in use, perhaps by nwsim app") if is_taken else reason_for(error),
                option=Option("port"),
            )
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms
    return listener
