"""The routes of games and their reviews, which docs/app.md lists."""

from collections.abc import Callable

from nwsim.app.folder import Folder
from nwsim.app.game_views import view_of
from nwsim.app.games import BoxChoice, Change, Games, NewGame
from nwsim.app.guard import HttpRequest, own_page
from nwsim.app.open_games import AppState, OpenGame
from nwsim.app.reviews import review_page
from nwsim.box.contents import standard_box
from nwsim.engine.loop import list_actions, make_move, settle


def game_routes(folder: Folder, games: Games) -> dict[str, Callable[[HttpRequest], object]]:
    return {
        "POST /api/games": lambda a: games.begin(a.parsed(NewGame)),
        "GET /api/games/{name}": lambda a: games.view(a.name),
        "POST /api/games/{name}": lambda a: games.change(a.name, a.parsed(Change)),
        "GET /api/games/{name}/hint": lambda a: games.hints(a.name),
        "POST /api/games/{name}/hint": lambda a: games.hints(a.name, a.parsed(list[str])),
        "GET /api/games/{name}/version": lambda a: games.version(a.name),
        "GET /api/games/{name}/position": lambda a: games.position(a.name),
        "POST /api/games/{name}/retry": lambda a: games.retry(a.name, a.parsed(int)),
        "POST /api/setting": lambda a: games.setting(a.parsed(BoxChoice)),
        "GET /reviews/{name}": lambda a: own_page(review_page(folder, a.name)),
    }


def load_rules() -> None:
    """All that people need to play."""
    for entry in (make_move, list_actions, settle):
        entry.load()
    opened = OpenGame.begin(standard_box(), AppState({"keelin": "person", "wilko": "person"}))
    view_of(opened, "", "", with_scenery=True)
