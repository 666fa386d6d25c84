"""The routes of the family, its levels, its guides and its log, which docs/app.md lists."""

from collections.abc import Callable

from starlette.responses import Response

from nwsim.app import guides, levels, real_games
from nwsim.app.family import Change, change_family, family_in
from nwsim.app.folder import Folder
from nwsim.app.guard import HttpRequest, own_page

_AS_A_FILE = {"Content-Disposition": 'attachment; filename="nachtwacht.csv"'}


def family_routes(folder: Folder) -> dict[str, Callable[[HttpRequest], object]]:
    return {
        "GET /api/family": lambda _: family_in(folder),
        "PUT /api/family": lambda a: change_family(folder, a.parsed(Change)),
        "GET /api/log": lambda _: real_games.entries(folder),
        "PUT /api/log": (
            lambda a: real_games.add_entry(folder, family_in(folder), a.parsed(real_games.NewEntry))
        ),
        "DELETE /api/log/{name}": lambda a: real_games.set_removed(folder, a.name, True),
        "POST /api/log/{name}": lambda a: real_games.set_removed(folder, a.name, False),
        "GET /log.csv": (
            lambda _: Response(real_games.spreadsheet(folder), 200, _AS_A_FILE, "text/csv")
        ),
        "GET /sheets/{name}": lambda a: own_page(levels.sheet_of(folder, a.name)),
        "GET /guides/{name}": lambda a: own_page(guides.page_of(folder, a.name)),
    }
