"""A game's whole story, with the table and the fight as they stand after each sentence."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import msgspec

from nwsim.app.open_games import OpenGame
from nwsim.app.scenery import Table
from nwsim.engine import state
from nwsim.engine.moves import Move
from nwsim.engine.positions import GameState, Kit
from nwsim.games.events import Event
from nwsim.games.film import Pieces, frames
from nwsim.language import language, tr
from nwsim.views.board.naming import sides_text, space_texts, tile_text
from nwsim.views.replay.narrator import Narrator
from nwsim.views.wording import hero_text

MOST_TURNS_TOLD = 1000


class Fight(msgspec.Struct):
    space: int
    tokens: list[tuple[str, bool]]  # that the monster began it with, and whether each is taken
    dice: list[tuple[str, bool]] = []  # each face, and whether it hits
    is_lost: bool = False  # it has cost a life


class Scene(msgspec.Struct):
    text: str
    table: Table
    is_heading: bool = False
    walk: Sequence[int] = ()
    pictures: Sequence[str | int] = ()  # of the step die, or of the card
    fight: Fight | None = None  # from its start to the end of the turn


class _TableNarrator(Narrator):
    """It calls the crossroads what the page calls them."""

    def __init__(self, pieces: Pieces) -> None:
        super().__init__(pieces)
        self.spaces = space_texts(pieces.board, tile_text)

    def _tile(self, event: Event) -> str:
        place = self.spaces[self.pieces.board.places.index(event["crossroad"])]
        sides = sides_text(event["open"])
        return tr("the tile on {crossroad} open to the {sides}", crossroad=place, sides=sides)


def story_of(opened: OpenGame) -> list[Scene]:
    kit, positions = opened.now.kit, opened.positions
    turns = [position.game.turns for position in positions]
    starts = [0, *(n for n in range(1, len(turns)) if turns[n] != turns[n - 1])][-MOST_TURNS_TOLD:]
    story = [_heading(Pieces(kit, positions[starts[0]].game))]
    for first, last in pairwise([*starts, len(opened.moves)]):
        moves = tuple(opened.moves[first:last])
        # A monster is told once it has all its tokens.
        is_half_told = bool(moves) and positions[last].game.phase == state.SHOWING_TOKEN
        story += _scenes(kit, positions[first], moves, is_half_told, language())
    return story


@lru_cache(maxsize=2 * MOST_TURNS_TOLD)
def _scenes(
    kit: Kit, start: GameState, moves: Sequence[Move], is_half_told: bool, spoken: str
) -> list[Scene]:
    """From the first pause of one turn to that of the next. Each is told only once."""
    narrator, told = _TableNarrator(Pieces(kit, start.game)), frames(kit, start.game, moves)
    scenes, fight = [], None
    for sentence in narrator.tell(told[:-1] if is_half_told else told):
        event, pieces = sentence.event or {}, narrator.pieces
        fight = None if sentence.is_heading else _fight_after(event, pieces, fight)
        pictures = [event[key] for key in ("pips", "card") if key in event]
        scenes.append(
            _heading(pieces)
            if sentence.is_heading
            else Scene(sentence.text, Table.of(pieces), False, sentence.walk, pictures, fight)
        )
    return scenes


def _heading(pieces: Pieces) -> Scene:
    text = tr("Turn {turn}, {hero}", turn=pieces.turn, hero=hero_text(pieces.active))
    return Scene(text if pieces.turn else tr("Set-up"), Table.of(pieces), True)


def _fight_after(event: Event, pieces: Pieces, fight: Fight | None) -> Fight | None:
    if not (fight or event.get("monster") or event.get("type") in ("throw", "open_fight")):
        return None
    space = fight.space if fight else pieces.spaces[pieces.active]
    left = pieces.monsters.get(pieces.board.locations[space], [])
    fight = fight or Fight(space, [(token, False) for token in left])
    tokens = [token for token, _ in fight.tokens]
    return Fight(
        space,
        list(_found(tokens, Counter(tokens) - Counter(left))),
        list(_found(event["faces"], Counter(left))) if "faces" in event else fight.dice,
        fight.is_lost or event.get("cause") == "fight",
    )


def _found(names: Iterable[str], among: Counter[str]) -> Iterator[tuple[str, bool]]:
    for name in names:
        among[name] -= 1
        yield name, among[name] >= 0
