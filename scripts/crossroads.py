"""On which boards does turning a crossroad matter? The measurement, its chart and its section."""

import random
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from pages import Record, table
from random_boxes import plausible_box

import nwsim
from nwsim.box.board import board_of
from nwsim.box.components import HEROES
from nwsim.box.contents import Box, standard_box
from nwsim.engine.roads import road_tables
from nwsim.views import charts
from nwsim.views.figure import Chart, drawing

BOXES, GAMES = 120, 3000
TEAMS = {"never": "skilled/never/skilled", "once": "skilled/once/skilled", "skilled": "skilled"}
MADE_FOR_TILES = ("maze", "locks")
UNLIKE = Path(__file__).parents[1] / "experiments" / "unlike"
DETOURS = (0, 0.1, 0.2, 0.3, np.inf)


def detour(box: Box) -> float:
    """How much longer the walks between locations are as the tiles are listed than at best."""
    roads, count = road_tables(board_of(box.values)), len(box["board.locations"])
    return float(roads.distances[0, :count].sum() / roads.fewest_steps[:count].sum() - 1)


def crossroads() -> list[Record]:
    """The standard box comes first."""
    rng = random.Random(2026)
    boxes = [standard_box(), *(plausible_box(rng, HEROES) for _ in range(BOXES))]
    return [_measure(box, seed) for seed, box in enumerate(boxes)]


def made_for_tiles() -> dict[str, Record]:
    return {name: _measure(nwsim.open_box(UNLIKE / f"{name}.toml"), 0) for name in MADE_FOR_TILES}


def _measure(box: Box, seed: int) -> Record:
    played = nwsim.simulate(box=box, players=3, policy=TEAMS.values(), games=GAMES, seed=seed)
    return {"detour": detour(box), **dict(zip(TEAMS, played.summary.win_rate, strict=True))}


def _gain(boxes: Sequence[Record], better: str, worse: str) -> str:
    gains = 100 * np.array([box[better] - box[worse] for box in boxes])
    return f"{gains.mean():+.1f} ± {1.96 * gains.std(ddof=1) / np.sqrt(len(gains)):.1f}"


def crossroads_section(measured: Sequence[Record], extremes: Mapping[str, Record]) -> str:
    standard, *boxes = measured
    rows = [
        (
            f"over {low:.0%}" if high == np.inf else f"{low:.0%} to {high:.0%}",
            len(group),
            _gain(group, "once", "never"),
            _gain(group, "skilled", "once"),
        )
        for low, high in pairwise(DETOURS)
        if len(group := [box for box in boxes if low <= box["detour"] < high]) > 1
    ]
    headings = "detour", "boxes", "laying the tiles well", "turning them during play"
    return "\n".join(
        [
            "## On which boards does turning a crossroad matter?\n",
            "On plausible boards it hardly does. Laying the tiles well at the start is worth a point or two, "
            "and turning them later next to nothing. A board's *detour* says how much "
            "longer the walks between its locations are with the tiles as listed than with the best "
            f"tiles for each walk. Our guessed board has a detour of {standard['detour']:.0%}. The "
            "table gives the points of win rate that `skilled` gains, as a mean over the boxes.\n",
            table(headings, rows),
            "![What the crossroads are worth, by detour](crossroads.png)\n",
            f"Three heroes played {GAMES:,} games on each of {len(boxes)} plausible boxes, with "
            "`never`, `once` and `skilled` at the crossroads.\n",
            "The tiles do matter on a board where no road leads round them. These two boards were made to be so, and are not plausible.\n",
            table(
                ("board", "tiles left alone", "laid well", "also turned during play"),
                [
                    (
                        f"[{name}](../experiments/unlike/{name}.toml)",
                        *(f"{box[team]:.0%}" for team in TEAMS),
                    )
                    for name, box in extremes.items()
                ],
            ),
        ]
    )


def crossroads_chart(measured: Sequence[Record]) -> Chart:
    with drawing(charts.STYLE):
        chart, (axes,) = charts.new_chart("What the crossroads are worth, on plausible boxes", 3.4)
        detours = [box["detour"] for box in measured]
        gains = [100 * (box["skilled"] - box["never"]) for box in measured]
        axes.axhline(0, color=charts.GREY, linewidth=1)
        axes.plot(detours[1:], gains[1:], "o", color=charts.COLOURS[0], markersize=4)
        axes.plot(detours[0], gains[0], "s", color=charts.COLOURS[1])
        axes.set(xlabel="the detour with the tiles as listed", ylabel=f"{charts.POINTS} gained")
        charts.as_percent(axes.xaxis)
        charts.add_legend(axes, axes.lines[1:], ["a plausible box", "the standard box"])
        note = "Skilled, against leaving the tiles alone. All these boxes are guesses."
        chart.supxlabel(note, x=0.01, ha="left", fontsize=8, color=charts.GREY)
    return chart
