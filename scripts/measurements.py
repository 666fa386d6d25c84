"""All that the pages in results/ rest on: the experiments, and other measurements by name."""

import json
import os
import sys
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import solving
from second_edition import second_edition

import nwsim
from nwsim.box.components import HEROES

ROOT = Path(__file__).parents[1]
EXPERIMENTS = ROOT / "experiments"
sys.path.insert(0, str(ROOT / "training"))

from against_skilled import matches  # noqa: E402
from calibrating import checks  # noqa: E402
from crossroads import crossroads, made_for_tiles  # noqa: E402
from judging_advice import loss_of_advice, open_positions  # noqa: E402

TINY_PLAYERS = {"duel": 2, "ring": 2, "gate": 2, "trio": 3}
TINY_POLICIES = ["random", "novice", "casual", "skilled", "expert:effort=low", "expert"]
TINY_GAMES, UNLIKE_GAMES = 40_000, 4_000
GUIDED_PLAYERS = 3, 2
ADVISED_POSITIONS, DIAL_GAMES = 100, 10_000


def experiment(name: str, folder: Path) -> nwsim.Results:
    """It is stored as a study in the folder, so that a second call plays no game again."""
    print(name, flush=True)
    path = os.path.relpath(EXPERIMENTS / f"{name}.toml")  # a plug-in is named by its path
    return nwsim.experiment(path, keep_games=False, out=folder / name)


def skilled_variants() -> Any:
    path = EXPERIMENTS / "expert_variants.toml"
    return nwsim.experiment(path, keep_games=False, policy="skilled").as_json()


def tiny(name: str) -> Any:
    box, players = nwsim.open_box(EXPERIMENTS / "tiny" / f"{name}.toml"), TINY_PLAYERS[name]
    heroes = HEROES[:players]
    played = nwsim.simulate(box=box, heroes=heroes, policy=TINY_POLICIES, games=TINY_GAMES)
    wins = {row["policy"]: row["wins"] for row in played.as_json()["results"]}
    return {**solving.solve(box, heroes)._asdict(), "games": TINY_GAMES, "wins": wins}


def advice_losses(name: str) -> Any:
    box = nwsim.open_box(EXPERIMENTS / "tiny" / f"{name}.toml")
    heroes = HEROES[: TINY_PLAYERS[name]]
    optimum = solving.Optimum(box, heroes)
    positions = islice(open_positions(box, heroes, optimum), ADVISED_POSITIONS)
    return [loss_of_advice(position, optimum) for position in positions]


def unlike(path: Path) -> Any:
    return nwsim.compare("skilled", "expert", box=path, games=UNLIKE_GAMES).as_json()


def expansions() -> Any:
    kept = "skilled", "gain", "low", "high"
    return [{key: getattr(match, key) for key in kept} for match in matches()]


def guide(players: int) -> Any:
    return nwsim.guide(players=players).as_json()


def dial() -> Any:
    return nwsim.sweep("policy.skill=0..1", policy="family", games=DIAL_GAMES).as_json()


def diagnosis() -> Any:
    return nwsim.diagnose(players=3, policy=["casual", "skilled"], games=DIAL_GAMES).as_json()


MEASUREMENTS: dict[str, Callable[[], Any]] = {
    "skilled_variants": skilled_variants,
    **{f"tiny_{name}": partial(tiny, name) for name in TINY_PLAYERS},
    **{f"advised_{name}": partial(advice_losses, name) for name in TINY_PLAYERS},
    **{f"unlike_{p.stem}": partial(unlike, p) for p in sorted(EXPERIMENTS.glob("unlike/*.toml"))},
    "expansions": expansions,
    "forecasts": checks,
    **{f"guide_{players}": partial(guide, players) for players in GUIDED_PLAYERS},
    "crossroads": crossroads,
    "made_for_tiles": made_for_tiles,
    "dial": dial,
    "diagnosis": diagnosis,
    "second_edition": second_edition,
}


def measured(name: str, folder: Path) -> Any:
    """From the folder, if it is there already."""
    path = folder / f"{name}.json"
    if not path.exists():
        print(name, flush=True)
        path.write_text(json.dumps(MEASUREMENTS[name]()), encoding="utf-8")
    return json.loads(path.read_text(encoding="utf-8"))
