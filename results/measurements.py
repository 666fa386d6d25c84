"""All that the pages in this folder rest on, each as plain data under a name."""

import json
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import nwsim
from nwsim.ai.teams import team_for
from nwsim.box.components import HEROES
from nwsim.engine.loop import OUTCOME
from nwsim.engine.state import WIN
from nwsim.runs.chunks import Chunk, play_chunk
from nwsim.runs.plan import plan_setups

EXPERIMENTS = Path(__file__).parents[1] / "experiments"
sys.path.insert(0, str(EXPERIMENTS))

import observing  # noqa: E402
import solving  # noqa: E402

TINY_PLAYERS = {"duel": 2, "ring": 2, "gate": 2, "trio": 3}
TINY_POLICIES = ["random", "novice", "casual", "skilled", "expert:effort=low", "expert"]
TINY_GAMES, UNLIKE_GAMES, FORECAST_GAMES, WATCHED_GAMES = 40_000, 1_500, 4_000, 600


def experiment(name: str, **options: Any) -> Any:
    path = os.path.relpath(EXPERIMENTS / f"{name}.toml")  # a plug-in is named by its path
    return nwsim.experiment(path, keep_games=False, **options).as_json()


def tiny(name: str) -> Any:
    box, players = nwsim.open_box(EXPERIMENTS / "tiny" / f"{name}.toml"), TINY_PLAYERS[name]
    heroes = HEROES[:players]

    def wins(policy: str) -> int:
        """In one chunk, so that `expert` need not search the same positions again for each."""
        records = play_chunk(Chunk(box, heroes, team_for(policy), 0, 0, TINY_GAMES)).records
        return int((records[:, OUTCOME] == WIN).sum())

    solution = solving.solve(box, heroes)._asdict()
    return {**solution, "games": TINY_GAMES, "wins": {each: wins(each) for each in TINY_POLICIES}}


def unlike(path: Path) -> Any:
    return nwsim.compare("skilled", "expert", box=path, games=UNLIKE_GAMES).as_json()


def forecasts() -> Any:
    (setup,) = plan_setups(3, policy="expert")
    return [band._asdict() for band in observing.calibration(setup, 0, FORECAST_GAMES)]


def ways() -> Any:
    (setup,) = plan_setups(3, policy="expert")
    watched = observing.Ways(setup, 0, WATCHED_GAMES)
    return {
        "shares": {f"{what}: {kind}": watched.share(what, kind) for what, kind in watched.counts},
        "left": {str(pile): median(left) for pile, left in watched.left_by_pile.items()},
    }


MEASUREMENTS: dict[str, Callable[[], Any]] = {
    **{path.stem: partial(experiment, path.stem) for path in sorted(EXPERIMENTS.glob("*.toml"))},
    "skilled_variants": partial(experiment, "expert_variants", policy="skilled"),
    **{f"tiny_{name}": partial(tiny, name) for name in TINY_PLAYERS},
    **{f"unlike_{p.stem}": partial(unlike, p) for p in sorted(EXPERIMENTS.glob("unlike/*.toml"))},
    "forecasts": forecasts,
    "ways": ways,
}


def measured(name: str, folder: Path) -> Any:
    """From the folder, if it is there already."""
    path = folder / f"{name}.json"
    if not path.exists():
        print(name, flush=True)
        path.write_text(json.dumps(MEASUREMENTS[name]()), encoding="utf-8")
    return json.loads(path.read_text(encoding="utf-8"))
