"""The board and the pieces in words."""

from collections import Counter
from collections.abc import Sequence

from nwsim.box.board import Board
from nwsim.box.contents import Box
from nwsim.views.wording import counted, listing, printable

SIDE_NAMES = {"n": "north", "e": "east", "s": "south", "w": "west"}
MOST_SPELLED_OUT = 6


def shown(name: str) -> str:
    """A user's name on one line, with its control characters spelled out."""
    return printable(name).replace("\n", "\\n")


def lives_text(lives: int) -> str:
    return counted(lives, "life", "lives") if lives else "dead"


def things(names: Sequence[str], none: str = "nothing") -> str:
    """Cards, tokens or faces."""
    if len(names) > MOST_SPELLED_OUT:
        names = [name if n == 1 else f"{n} × {name}" for name, n in Counter(names).items()]
    return listing(names) if names else none


def sides_text(sides: Sequence[str]) -> str:
    return listing(name for side, name in SIDE_NAMES.items() if side in sides)


def space_texts(board: Board) -> list[str]:
    """For each space, words that tell it from all others."""
    texts = [f"crossroad {shown(p)}" if p in board.crossroads else shown(p) for p in board.places]
    twins = Counter(frozenset((path[0], path[-1])) for path in board.road_spaces)
    for number, (one, *plain, other) in enumerate(board.road_spaces, start=1):
        road = f" (road {number})" if twins[frozenset((one, other))] > 1 else ""
        for n in range(1, len(plain) + 1):
            which = f"space {n} of {len(plain)} from" if len(plain) > 1 else "the space between"
            link = "to" if len(plain) > 1 else "and"
            texts.append(f"{which} {texts[one]} {link} {texts[other]}{road}")
    return texts


def board_is_assumed(box: Box) -> bool:
    return any(key.partition(".")[0] == "board" for key in box.assumed)
