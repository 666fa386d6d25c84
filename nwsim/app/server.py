"""The site: its one page and its routes, which docs/app.md lists."""

import json
import mimetypes
import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Literal

import msgspec
from starlette.applications import Starlette
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from nwsim.ai.forecasting.trials import compile_trials
from nwsim.ai.seating import compile_team
from nwsim.ai.teams import builtin_team
from nwsim.app import boxes, guides, levels, photos, real_games, reviews
from nwsim.app.family import Family, family_in
from nwsim.app.family_routes import family_routes
from nwsim.app.folder import BOX, EARLIER_PHOTO, GAME, LEVELS, LOG, PHOTO, Folder, Missing
from nwsim.app.game_routes import game_routes, load_rules
from nwsim.app.games import Games, ListedGame
from nwsim.app.guard import (
    MOST_BYTES,
    MOST_PHOTO_BYTES,
    HttpRequest,
    as_json,
    endpoint,
    own_site_only,
)
from nwsim.app.jobs import Job, Jobs, Parts
from nwsim.app.remarks import STANDARD_TILES, shown_place
from nwsim.app.sharing import HOST, Sharing, listening, server_for
from nwsim.box import components as parts
from nwsim.box.checking import is_stated
from nwsim.box.contents import standard_box
from nwsim.box.playable import check_playable
from nwsim.box.spelling import word
from nwsim.engine.loop import answer_afresh
from nwsim.engine.watching import watch_games
from nwsim.language import language, tr
from nwsim.views.board.naming import SIDE_NAMES
from nwsim.views.board.shapes import NEW_HERO_COLOURS
from nwsim.views.pages import render
from nwsim.views.readings import READINGS

USUAL_PORT = 8765
STATIC = Path(__file__).with_name("static")
_SCREEN = re.compile(r"#[!-~]{1,100}")  # a longer one makes a QR code hard to scan
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_STANDARD = "-"  # in a path, for the box that no file gives


@cache
def script_messages() -> list[str]:
    scripts = "".join(path.read_text(encoding="utf-8") for path in sorted(STATIC.glob("*.js")))
    return [json.loads(text) for text in re.findall(r'\btr\(\s*("(?:[^"\\]|\\.)*")', scripts)]


def app_page() -> str:
    box = standard_box()
    places = [box["board.start"], *box["board.locations"], *box["board.junctions"]]
    facts = {
        "messages": {message: tr(message) for message in script_messages()},
        "words": {name: word(name) for name in (*parts.CARDS, *parts.FACES)},
        "places": {name: shown_place(name) for name in (*places, *STANDARD_TILES)},
        "sides": [(side, tr(name)) for side, name in SIDE_NAMES.items()],
        "readings": [(f"readings.{name}", tr(each.question)) for name, each in READINGS.items()],
        "stated": list(filter(is_stated, box.values)),
        **{"cards": parts.CARDS, "powers": parts.POWERS, "faces": parts.FACES},
        "heroes": parts.HEROES,
        **{"mostBytes": MOST_BYTES, "mostPhotoBytes": MOST_PHOTO_BYTES},
        **{"mostLocations": parts.MAX_LOCATIONS, "mostHeroes": parts.MAX_HEROES},
        **{"mostCrossroads": parts.MAX_CROSSROADS, "mostFaces": parts.MAX_FACES},
        "heroColours": NEW_HERO_COLOURS,
    }
    return render("app.html", facts=facts)


class Contents(msgspec.Struct):
    folder: str
    boxes: list[str]
    games: list[ListedGame]
    answers: list[levels.ListedAnswer]
    guides: list[guides.ListedGuide]
    family: Family


class Wish(msgspec.Struct, forbid_unknown_fields=True):
    kind: Literal["levels", "guide", "fit", "review"]
    game: str = ""  # to review


def _load_computer(name: str) -> None:
    compile_team(builtin_team(name))
    answer_afresh.load()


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
        expert: Parts = {"hints": compile_trials, "expert": partial(_load_computer, "expert")}
        self._jobs.warm_up({"person": load_rules, "figures": _load_figures})
        self._jobs.warm_up({**quick, **expert})

    def application(self, sharing: Sharing) -> ASGIApp:
        for ending, kind in _TYPES.items():  # the Windows registry may say otherwise
            mimetypes.add_type(kind, ending)

        def start_sharing(asked: HttpRequest) -> Response:
            screen = asked.query.get("screen", "")
            share = sharing.start(site)
            invitations = share.invitations(screen if _SCREEN.fullmatch(screen) else "")
            return share.with_cookie(as_json(invitations))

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
            "GET /api/boxes/{name}/photo-version": lambda a: folder.version(PHOTO, a.name),
            "DELETE /api/boxes/{name}/photo": lambda a: self._change_photo(a, None),
            "POST /api/boxes/{name}/photo": (
                lambda a: self._change_photo(a, folder.read(EARLIER_PHOTO, a.parsed(str)))
            ),
            "POST /api/hero-key": lambda a: boxes.new_hero_key(a.parsed(str)),
            "GET /api/sharing": lambda _: bool(sharing.share),
            "POST /api/sharing": start_sharing,
            "DELETE /api/sharing": lambda _: sharing.stop(),
            **game_routes(folder, games),
            "GET /api/jobs": lambda _: jobs.listed(),
            "POST /api/jobs": self._start_job,
            "DELETE /api/jobs/{name}": self._cancel_job,
            **family_routes(folder),
        }
        photo = endpoint(lambda a: self._change_photo(a, photos.as_jpeg(a.body)), MOST_PHOTO_BYTES)
        listed = [
            *(
                Route(k.split()[1], endpoint(work), methods=k.split()[:1])
                for k, work in routes.items()
            ),
            Route("/api/boxes/{name}/photo", photo, methods=["PUT"]),
            Mount("/static", StaticFiles(directory=STATIC)),
        ]
        site = own_site_only(Starlette(routes=listed), sharing)
        return site

    def _contents(self, _: HttpRequest) -> Contents:
        folder, family = self._folder, family_in(self._folder)
        return Contents(
            str(folder.root).encode(errors="replace").decode(),
            *(folder.names(BOX), list(self._games.listed())),
            list(levels.listed_answers(folder, family)),
            list(guides.listed_guides(folder, family)),
            family,
        )

    def _save_box(self, asked: HttpRequest) -> boxes.OpenBox:
        if asked.is_json:
            return boxes.save_draft(self._folder, _box(asked), asked.parsed(boxes.Draft))
        return boxes.copy_in(self._folder, _box(asked), asked.body)

    def _change_photo(self, asked: HttpRequest, content: bytes | None) -> str:
        version = asked.query.get("version", "")
        return photos.change_photo(self._folder, asked.name, version, content)

    def _start_job(self, asked: HttpRequest) -> Job:
        wish, folder = asked.parsed(Wish), self._folder
        if wish.kind == "review":
            name = reviews.review_name(folder, wish.game)
            return self._jobs.start("review", name, partial(reviews.review, wish.game))
        family = family_in(folder)
        if wish.kind == "fit":
            return self._fit(family)
        family.check_party()
        heroes = [player.hero for player in family.players]
        check_playable(boxes.playable_box(folder, family.box or ""), heroes)
        search = levels.find_levels if wish.kind == "levels" else guides.find_guide
        return self._jobs.start(wish.kind, repr(family), partial(search, family))

    def _fit(self, family: Family) -> Job:
        """It is not done again until something that it rests on has changed."""
        folder = self._folder
        games = [game.name for game in self._games.listed() if game.shows_skill]
        versions = [folder.version(LOG, real_games.FILE), *(folder.version(GAME, g) for g in games)]
        heroes = sorted(player.hero for player in family.players)
        about = repr((versions, folder.names(LEVELS), heroes, family.box, language()))
        done = (job for job in self._jobs.listed() if (job.about, job.state) == (about, "done"))
        return next(done, None) or self._jobs.start(
            "fit", about, partial(real_games.learn, games, family)
        )

    def _cancel_job(self, asked: HttpRequest) -> Job:
        if not (asked.name.isdecimal() and len(asked.name) < 10):
            raise Missing(tr("there is no such job."))
        return self._jobs.cancel(int(asked.name))


def _box(asked: HttpRequest) -> str:
    return "" if asked.name == _STANDARD else asked.name


def serve(path: Path, port: int, announce: Callable[[str], None], share: bool = False) -> None:
    """`announce` gets the address for this computer's browser."""
    with listening(HOST, port) as listener:
        sharing, folder = Sharing(listener.getsockname()[1]), Folder(path)
        site = Site(folder, Jobs(folder.root))
        application = site.application(sharing)
        site.warm_up()
        key = f"?key={sharing.start(application).first_key}" if share else ""
        announce(f"http://{HOST}:{sharing.port}/{key}")
        try:
            server_for(application).run([listener])
        finally:
            sharing.stop()
