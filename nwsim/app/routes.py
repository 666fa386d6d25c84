"""All routes. docs/app.md lists them."""

import mimetypes
import threading
from functools import partial

import msgspec
from starlette.applications import Starlette
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from nwsim.ai.seating import compile_team
from nwsim.ai.teams import builtin_team
from nwsim.app import boxes, levels, reviews
from nwsim.app.boxes import figures_for, save_photo
from nwsim.app.folder import BOX, PHOTO, Folder, Missing
from nwsim.app.game_views import hints_for, view_of
from nwsim.app.games import Change, Games, ListedGame, NewGame
from nwsim.app.guard import MOST_PHOTO_BYTES, HttpRequest, endpoint, own_site_only
from nwsim.app.jobs import Job, Jobs
from nwsim.app.open_games import AppState, OpenGame
from nwsim.app.page import STATIC, app_page
from nwsim.box.contents import standard_box
from nwsim.engine.stepping import answer_afresh
from nwsim.errors import writing
from nwsim.language import tr
from nwsim.play.progress import Progress

# The sheet and the review bring their own policy, since their styles and scripts are inline.
_OWN_POLICY = {"Content-Security-Policy": "frame-ancestors 'none'"}
_STANDARD = "-"  # in a path, for the box that no file gives


class Contents(msgspec.Struct):
    folder: str
    boxes: list[str]
    games: list[ListedGame]
    answers: list[levels.ListedAnswer]


def compile_all(*_: Progress | threading.Event) -> None:
    """Does all that must later be quick, so that its code is compiled and loaded."""
    opened = OpenGame.begin(standard_box(), AppState({"keelin": "person", "wilko": "person"}))
    view_of(opened, "", "", with_scenery=True)
    opened.saved()
    figures_for(standard_box())
    answer_afresh.load()
    for name in ("novice", "expert"):
        compile_team(builtin_team(name))
    hints_for(opened.now)


class Site:
    def __init__(self, folder: Folder, jobs: Jobs) -> None:
        self._folder, self._jobs, self._games = folder, jobs, Games(folder)

    def warm_up(self) -> None:
        """Another process compiles, since the compiler would hold up this one's answers."""
        self._jobs.start("warm_up", "", compile_all, then=compile_all)

    def application(self, port: int) -> ASGIApp:
        mimetypes.add_type("text/javascript", ".js")  # Windows may have been told otherwise
        folder, games, jobs = self._folder, self._games, self._jobs
        routes = {
            "GET /": lambda _: HTMLResponse(app_page()),
            "GET /api/folder": self._contents,
            "GET /api/boxes/{name}": lambda a: boxes.open_in_editor(folder, _box(a)),
            "PUT /api/boxes/{name}": self._save_box,
            "GET /api/boxes/{name}/figures": (
                lambda a: figures_for(boxes.playable_box(folder, _box(a)))
            ),
            "GET /api/boxes/{name}/photo": (
                lambda a: Response(folder.read(PHOTO, a.name), media_type="image/jpeg")
            ),
            "DELETE /api/boxes/{name}/photo": self._remove_photo,
            "POST /api/games": lambda a: games.begin(a.parsed(NewGame)),
            "GET /api/games/{name}": lambda a: games.view(a.name),
            "POST /api/games/{name}": lambda a: games.change(a.name, a.parsed(Change)),
            "GET /api/games/{name}/hint": lambda a: games.hints(a.name),
            "GET /api/jobs": lambda _: jobs.listed(),
            "POST /api/jobs": self._start_job,
            "DELETE /api/jobs/{name}": self._cancel_job,
            "GET /sheets/{name}": lambda a: _own_page(levels.sheet_of(folder, a.name)),
            "GET /reviews/{name}": lambda a: _own_page(reviews.review_page(folder, a.name)),
        }
        photo = endpoint(lambda a: save_photo(folder, a.name, a.body), MOST_PHOTO_BYTES)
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


def _own_page(html: str) -> Response:
    return HTMLResponse(html.encode(errors="replace"), headers=_OWN_POLICY)
