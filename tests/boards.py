"""Boards that are hard to draw or to name."""

import json
from dataclasses import replace

from scene import BOARD, box_with
from test_box import board_at_the_limits

from nwsim.box.contents import standard_box

HOSTILE_NAMES = ["<b>bold</b>", "</script><img>", "$^$", "[/b] {{ 7 }}", "bel\x07\x1b[31m\nred"]
HOSTILE = {
    "start": 'caf\u00e9 & "co"',
    "locations": HOSTILE_NAMES,
    "roads": [['caf\u00e9 & "co"', name, 1] for name in HOSTILE_NAMES],
}
LONG_NAME = "the old house at the very end of the lane behind the church " + "W" * 30
TANGLED = {
    "start": "home",
    "locations": ["a", "b", LONG_NAME],
    "junctions": ["fork", "unused"],
    "roads": [
        *(["home", "a", length] for length in (0, 2, 2, 12)),
        *(["a", "a", 1], ["b", "b", 9], ["home", "fork", 0], ["fork", "b", 1]),
        *(["b", "x.w", 0], ["x.n", "x.e", 3], ["x.s", "y.n", 0], ["y.e", "y.w", 5]),
        ["y.s", LONG_NAME, 1],
    ],
    "crossroads": {"x": ["w", "s"], "y": ["n", "s"]},
}


def standard_with_positions(*kept):
    box, prefix = standard_box(), "board.positions."
    dropped = {key for key in box.values if key.startswith(prefix)} - {prefix + k for k in kept}
    return replace(box, values={k: v for k, v in box.values.items() if k not in dropped})


def hard_boxes():
    heap = {name: [0, 0] for name in ("home", "a", "b", "c", "d", "x")}
    askew = {"home": [4, 0], "x": [0, 0], "c": [-4, 0], "d": [0, -3], "a": [4, 3], "b": [0, 3]}
    return {
        "standard": standard_box(),
        "no positions": standard_with_positions(),
        "some positions": standard_with_positions("library", "graveyard", "lake", "forest"),
        "small": box_with(board=BOARD),
        "one position for all": box_with(board={**BOARD, "positions": heap}),
        "a stray position": box_with(board={**BOARD, "positions": {**askew, "b": [0, 1e6]}}),
        "sides askew": box_with(board={**BOARD, "positions": askew}),
        "tangled": box_with(board=TANGLED),
        "hostile": box_with(board=HOSTILE),
        "limits": box_with(board=board_at_the_limits()),
    }


def hostile_file(folder):
    keys = "\n".join(f"{key} = {json.dumps(value)}" for key, value in HOSTILE.items())
    path = folder / "hostile.toml"
    path.write_text(f'name = "</title><b>$^$[/b]"\n[board]\n{keys}', encoding="utf-8")
    return path
