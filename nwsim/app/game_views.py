"""What the page shows of a game: the story so far, and the choices now."""

import re
from collections.abc import Iterator, Mapping, Sequence

import msgspec

from nwsim.app.choices import Choice, costs_a_life
from nwsim.app.open_games import OpenGame, SavedGame
from nwsim.app.scenery import Scenery, Table, scenery_of
from nwsim.app.scenes import Scene, story_of
from nwsim.app.setting_up import piece_text
from nwsim.box.contents import STANDARD
from nwsim.engine import state
from nwsim.engine.moves import Move
from nwsim.engine.positions import GameState
from nwsim.engine.rules.triggers import quiet_turns
from nwsim.games.film import Pieces
from nwsim.language import listing, msg, tr
from nwsim.views.abilities import ability_sentences
from nwsim.views.names import box_name
from nwsim.views.wording import card_text, hero_text, own_text

_ASKING = {
    state.LAY_TILE: msg("Turn the tiles as you like, and then start."),
    state.ROLLING: msg("What did {hero} roll?"),
    state.DRAWING: msg("Which card did {hero} draw?"),
    state.TURNING_UP: msg("What is on the card that {hero} turns up?"),
    state.SHOWING_TOKEN: msg("Which token comes next for the monster?"),
    state.THROWING: msg("What did {hero} throw?"),
    state.BURNING: msg("The top card leaves the pile unused. Which is it?"),
    state.WHICH_TOKEN: msg("Which token do you take?"),
}


class Correction(msgspec.Struct):
    """Of the guesses that this game has proved wrong."""

    sentences: list[str]
    box: str | None  # its name in the folder, or "" for the standard one
    values: dict[str, int]
    is_fresh: bool  # the last choice brought it


class Rule(msgspec.Struct):
    """An ability."""

    name: str
    text: str
    card: str
    standing: str  # its uses left, and how far its timer is


class GameView(msgspec.Struct):
    name: str
    version: str
    heading: str
    title: str  # of the box
    begun: str
    seats: Mapping[str, str]
    outcome: str | None
    table: Table
    story: list[Scene]
    question: str
    choices: list[Choice]
    dice: list[list[str]]  # the faces of each, if a real throw is asked for
    can_undo: bool
    can_hint: bool
    can_correct: bool  # it follows a real table
    is_assumed: bool
    correction: Correction | None
    abilities: list[Rule]
    scenery: Scenery | None


def view_of(opened: OpenGame, name: str, version: str, with_scenery: bool) -> GameView:
    now, choices, box, app = opened.now, opened.choices(), opened.now.kit.box, opened.record.app
    is_throw = bool(choices) and now.game.phase == state.THROWING
    return GameView(
        name,
        version,
        heading_of(name, opened.record),
        title_of(opened.record),
        app.begun,
        app.seats,
        now.outcome,
        Table.of(Pieces(now.kit, now.game)),
        story_of(opened),
        _question(now, choices),
        _with_surprises(opened, choices),
        [list(dict.fromkeys(die)) for die in now.dice] if is_throw else [],
        bool(opened.stops),
        bool(choices) and now.is_question,
        bool(choices and now.game.turns and (app.real_dice or app.start)),
        bool(box.assumed or box.open_readings),
        _correction(opened),
        list(_rules(now)),
        scenery_of(box) if with_scenery else None,
    )


def heading_of(name: str, record: SavedGame) -> str:
    if not (retry := record.app.retry):
        return _game_text(name)
    names = {"game": _game_text(name), "earlier": _game_text(retry.game)}
    if not retry.turn:
        return tr("{game} ({earlier}, again from the set-up)", **names)
    return tr("{game} ({earlier}, again from turn {turn})", turn=retry.turn, **names)


def _game_text(name: str) -> str:
    numbered = re.fullmatch(r"game-(\d+)", name)
    return tr("Game {number}", number=numbered[1]) if numbered else name


def title_of(record: SavedGame) -> str:
    return tr("our guess at the box") if record.variant == STANDARD else box_name(record.variant)


def _with_surprises(opened: OpenGame, choices: list[Choice]) -> list[Choice]:
    """Each kind keeps its place among the buttons when the guess runs out of it."""
    if not (surprises := opened.surprises(opened.now)):
        return choices
    kinds = {text: recount.more.partition(".")[2] for text, recount in surprises.items()}
    cards = opened.now.kit.box.cards  # which begin with the powers
    more = [Choice("luck", card_text(k), [Move(cards.index(k), t)], [k]) for t, k in kinds.items()]
    return sorted([*choices, *more], key=lambda choice: choice.moves[-1])


def _correction(opened: OpenGame) -> Correction | None:
    box, app = opened.now.kit.box, opened.record.app
    if not app.recounts:
        return None
    sentences = [
        tr(
            "Your box has at least {count} × {piece}, which is more than was guessed.",
            count=box[key],
            piece=piece_text(key),
        )
        for key in dict.fromkeys(each.more for each in app.recounts)
    ]
    if fewer := dict.fromkeys(each.fewer for each in app.recounts if each.fewer):
        pieces = listing(f"{box[key]} × {piece_text(key)}" for key in fewer)
        sentences.append(tr("To keep the total, the guess is now {pieces}.", pieces=pieces))
    keys = [key for each in app.recounts for key in (each.more, each.fewer) if key]
    is_fresh = 0 <= app.recounts[-1].stop == len(opened.stops) - 1
    return Correction(sentences, app.box, {key: box[key] for key in keys}, is_fresh)


def _rules(now: GameState) -> Iterator[Rule]:
    abilities, game = now.kit.box.abilities, now.game
    sentences = ability_sentences(abilities)
    for number, each in enumerate(abilities):
        standing = []
        if each.uses is not None:
            standing.append(tr("Uses left: {uses}.", uses=each.uses - game.used[number]))
        if each.turns > 1 and game.turns:
            count = max(quiet_turns(game), 0) % each.turns
            standing.append(tr("Turns counted so far: {count}.", count=count))
        if each.hero in ("", *now.kit.heroes):
            yield Rule(own_text(each.name), sentences[each.name], each.card, " ".join(standing))


def _question(now: GameState, choices: Sequence[Choice]) -> str:
    game = now.game
    hero = hero_text(now.kit.heroes[game.active])
    if game.phase == state.THROWING and game.depth:
        return tr("{hero} throws again. What do the dice show?", hero=hero)
    if any(choice.kind == "discard" for choice in choices):
        return tr(
            "{hero} has {count} cards, and may hold only {limit}. Which one goes?",
            hero=hero,
            count=int(game.hands[game.active].sum()),
            limit=now.kit.box["rules.hand_limit"],
        )
    if game.phase in _ASKING:
        return tr(_ASKING[game.phase], hero=hero)
    if game.phase == state.HELP_FIGHT:
        if game.tokens_removed:
            return tr("A hit! Do you also play a card?")
        if not costs_a_life(game):
            return tr("A miss, but it costs no life. Do you play a card?")
        return tr("A miss! Play a card, or {hero} loses a life.", hero=hero)
    if game.moment == state.BEFORE_THROW and choices:
        return tr("Does {hero} play a card before the throw?", hero=hero)
    if any(choice.kind == "walk" for choice in choices):
        return tr("Where does {hero} walk?", hero=hero)
    return tr("It is {hero}'s turn.", hero=hero) if choices else ""
