"""The board and the pieces in words."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from nwsim.box.board import Board
from nwsim.box.contents import Box
from nwsim.box.schema import TILES
from nwsim.box.spelling import place_word
from nwsim.box.variants import Values
from nwsim.language import counted, language, listing, msg, tr
from nwsim.views.wording import card_text, own_text, printable

SIDE_NAMES = {"n": msg("north"), "e": msg("east"), "s": msg("south"), "w": msg("west")}
_CORNERS = {
    "nw": msg("north-west"),
    "ne": msg("north-east"),
    "se": msg("south-east"),
    "sw": msg("south-west"),
}
MOST_SPELLED_OUT = 6


def shown(name: str) -> str:
    """A user's name on one line, with its control characters spelled out."""
    return printable(name).replace("\n", "\\n")


def place_text(name: str) -> str:
    return shown(place_word(name))


def tile_text(name: str) -> str:
    """For those who never type its name."""
    return tr(_CORNERS[name]) if name in _CORNERS else shown(name)


def monster_place(location: str, kinds: Mapping[str, str]) -> str:
    """With the kind of its monster, if that has one."""
    kind = f" ({own_text(kinds[location])})" if location in kinds else ""
    return place_text(location) + kind


def lives_text(lives: int) -> str:
    return counted(lives, "life", "lives") if lives else tr("dead")


def things(names: Sequence[str], none: str = msg("nothing")) -> str:
    """Cards, tokens or faces."""
    names = [*map(card_text, names)]
    if len(names) > MOST_SPELLED_OUT:
        names = [name if n == 1 else f"{n} × {name}" for name, n in Counter(names).items()]
    return listing(names) if names else tr(none)


def sides_text(sides: Sequence[str]) -> str:
    return listing(tr(name) for side, name in SIDE_NAMES.items() if side in sides)


def space_texts(board: Board, tile: Callable[[str], str] = shown) -> Sequence[str]:
    """For each space, words that tell it from all others."""
    return _space_texts(board, tile, language())


@lru_cache(maxsize=8)
def _space_texts(board: Board, tile: Callable[[str], str], spoken: str) -> Sequence[str]:
    texts = [
        tr("crossroad {name}", name=tile(name)) if name in board.crossroads else place_text(name)
        for name in board.places
    ]
    twins = Counter(frozenset((path[0], path[-1])) for path in board.road_spaces)
    for number, (one, *plain, other) in enumerate(board.road_spaces, start=1):
        road = tr(" (road {number})", number=number) if twins[frozenset((one, other))] > 1 else ""
        for n in range(1, len(plain) + 1):
            start, end, spaces = texts[one], texts[other], len(plain)
            if spaces > 1:
                texts.append(
                    tr(
                        "space {n} of {spaces} from {start} to {end}",
                        n=n,
                        spaces=spaces,
                        start=start,
                        end=end,
                    )
                    + road
                )
            else:
                texts.append(tr("the space between {start} and {end}", start=start, end=end) + road)
    return texts


def board_is_assumed(box: Box) -> bool:
    return any(key.partition(".")[0] == "board" for key in box.assumed)


def board_in_words(board: Values) -> str:
    """Enough to draw it from."""
    tiles = {key.removeprefix(TILES): board[key] for key in board if key.startswith(TILES)}

    def named(place: str) -> str:
        crossroad, _, side = place.rpartition(".")
        if crossroad in tiles and side in SIDE_NAMES:
            return tr("{side} side of {name}", side=tr(SIDE_NAMES[side]), name=printable(crossroad))
        return printable(place_word(place))

    roads = (f"{named(one)} – {named(other)}: {n}" for one, other, n in board["board.roads"])
    open_sides = (
        tr(
            "{name}, open to the {sides}",
            name=printable(name),
            sides=listing(tr(SIDE_NAMES[side]) for side in sides),
        )
        for name, sides in tiles.items()
    )
    junctions = ", ".join(map(named, board["board.junctions"]))
    layout = (
        tr(
            "On the other board you start at {start}. Its locations, with a monster card each: "
            "{locations}.",
            start=named(board["board.start"]),
            locations=", ".join(map(named, board["board.locations"])),
        ),
        tr("Its forks, each an ordinary space: {junctions}.", junctions=junctions)
        if junctions
        else "",
        tr("Its only crossroad tiles, to turn as usual: {tiles}.", tiles="; ".join(open_sides))
        if tiles
        else tr("It has no crossroad tiles, so crossroad cards do nothing."),
        tr("Its roads, with the spaces between their ends: {roads}.", roads="; ".join(roads)),
    )
    return " ".join(filter(None, layout))
