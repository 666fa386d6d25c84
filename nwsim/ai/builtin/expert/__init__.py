"""The `expert` team: a learned estimate of the chance to win, and a search over it."""

from nwsim.ai.builtin.expert.routes import note_route, rest_of_route
from nwsim.ai.builtin.expert.search import best_action
from nwsim.ai.builtin.expert.search_state import SearchState
from nwsim.ai.catalogue import builtin, team
from nwsim.engine.actions import PASS, without_route
from nwsim.engine.state import NEXT_STEP, ROLES, Game
from nwsim.engine.tables import Tables
from nwsim.language import msg

team(
    "expert",
    "expert/expert/expert",
    msg("A learned player that looks ahead. Try expert:effort=high."),
    rung=4,
)


@builtin("expert", *ROLES, games=2_000, needs_compiling=True)
def choose(game: Game, box: Tables, memory: SearchState) -> int:
    """Tries out what the team can do, and takes what leaves the best chance to win."""
    action = rest_of_route(game, box, memory) if game.phase == NEXT_STEP else PASS
    if action == PASS:
        action = best_action(game, box, memory)
        if action != without_route(action):
            note_route(game, memory, action)
    return action
