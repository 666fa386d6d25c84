"""What people may choose from.

The engine asks many small questions, most of which can be passed. People get all that those lead to
as one list, and each choice holds the passes before it.
"""

from collections.abc import Iterator, Sequence

import msgspec

from nwsim.app.walking import Walks, is_walking
from nwsim.box.components import POWERS
from nwsim.engine import actions, state
from nwsim.engine.actions import FIGHT, PASS, ROLL, WAIT, kind_of, subject_of, target_of
from nwsim.engine.moves import Move, faces_of
from nwsim.engine.positions import GameState
from nwsim.engine.rules.cards import card_for
from nwsim.language import tr
from nwsim.views.board.naming import place_text, sides_text, space_texts, things, tile_text
from nwsim.views.wording import card_text, hero_text, own_text

Moves = tuple[Move, ...]


class Choice(msgspec.Struct):
    kind: str  # main, discard, walk, card, halt (a walk and then a card), tile or luck
    text: str
    moves: Sequence[Move]
    pictures: Sequence[str | int] = ()  # a number is a face of the step die
    space: int | None = None  # to click on the board
    holder: str = ""
    card: str = ""
    sides: Sequence[str] = ()  # of a tile, as it would lie
    hero: str = ""  # for whom a card is played
    halt: int | None = None  # the space from which a tile is turned


def choices_in(position: GameState, real_dice: bool = False) -> list[Choice]:
    """For a question, or for luck that is entered from a table."""
    if not position.is_question:
        return list(_luck(position, ()))
    found, passes = list[Choice](), Moves()
    asked, turn = position, position.game.turns
    while asked.is_question and asked.game.turns == turn:
        possible = asked.actions()
        offered = {(each.text, each.holder) for each in found}
        found += (c for c in _plays(asked, passes, possible) if (c.text, c.holder) not in offered)
        if is_walking(asked):
            return [*_walks(asked, passes), *found]
        if PASS not in possible:
            return [*_openings(asked, passes, possible, real_dice), *found]
        passes += (asked.named(PASS),)
        before, asked = asked, asked.played(passes[-1])
        if before.game.moment in (state.AFTER_DRAW, state.AFTER_ROLL) and _has_walked(
            before, asked
        ):
            return [_walk_to(asked, before, passes), *found]
        if asked.is_question and asked.game.depth != before.game.depth:
            break  # an ability has gone on, which people should see before they choose again
    if asked.game.turns == turn and asked.game.phase == state.ROLLING:
        return [*_rolls(asked, passes, real_dice), *found]
    return [Choice("main", _going_on(position), passes), *found]


def is_idle(position: GameState) -> bool:
    """Whether only bandages can follow a throw, and those can as well wait for the next turn."""
    game = position.game
    may_die = game.lives[game.active] == 1 or position.kit.tables.firing[state.ON_WOUND]
    if game.phase != state.HELP_FIGHT or (may_die and costs_a_life(game)):
        return False
    return all(kind_of(move) in (PASS, actions.HEAL) for move in position.actions())


def costs_a_life(game: state.Game) -> bool:
    """After a throw, if no more cards are played."""
    return not (game.tokens_removed or game.is_shielded)


def _has_walked(before: GameState, after: GameState) -> bool:
    """Along a road with no choice on it."""
    hero = before.game.active
    goes_on = after.is_question and after.game.moment == state.MID_WALK
    return bool(after.game.position[hero] != before.game.position[hero]) and not goes_on


def _going_on(position: GameState) -> str:
    game = position.game
    if game.phase == state.LAY_TILE:
        return tr("Start the game")
    if game.moment == state.BEFORE_THROW:
        return tr("Throw the dice")
    if game.phase == state.HELP_FIGHT:
        return tr("Lose a life") if costs_a_life(game) else tr("Keep the cards")
    return tr("Go on")


def _openings(
    asked: GameState, passes: Moves, possible: Sequence[Move], real_dice: bool
) -> Iterator[Choice]:
    for move in possible:
        moves = (*passes, move)
        if move == FIGHT:
            yield Choice("main", tr("Fight"), moves, ["sword"])
        elif move == ROLL:
            yield from _rolls(asked.played(move), moves, real_dice)
        elif move == WAIT:
            yield Choice("main", tr("Wait"), moves, ["clock"])
        elif kind_of(move) == actions.DISCARD:
            card = asked.kit.box.cards[subject_of(move)]
            yield Choice("discard", tr("Discard the {card}", card=card_text(card)), moves, [card])
        elif kind_of(move) == actions.TAKE:
            power, place = POWERS[subject_of(move)], _name(asked, target_of(move))
            text = tr("Take the {token} at {place}", token=card_text(power), place=place)
            yield Choice("main", text, moves, [power])
        elif kind_of(move) == actions.PAY:  # a built-in's turn never stops here, but a file may
            hero = asked.kit.heroes[subject_of(move)]
            yield Choice("main", tr("{hero} plays the card", hero=hero_text(hero)), moves)


def _rolls(rolling: GameState, moves: Moves, real_dice: bool) -> Iterator[Choice]:
    if real_dice:
        yield from _luck(rolling, moves)
    else:
        yield Choice("main", tr("Roll"), moves, ["die"])


def _walks(start: GameState, passes: Moves) -> Iterator[Choice]:
    """Each space on which the walk can end, and each tile that it can halt to turn."""
    walks = Walks(start)
    yield from (_walk_to(after, start, (*passes, *moves)) for after, moves in walks.ends())
    for halted, moves in walks.halts():
        for lay in _plays(halted, (*passes, *moves), halted.actions()):
            assert lay.space is not None and lay.halt is not None
            text = tr(
                "Walk to {place}, and there open {tile} to the {sides}",
                place=_name(start, lay.halt),
                tile=_name(start, lay.space),
                sides=sides_text(lay.sides),
            )
            yield msgspec.structs.replace(lay, kind="halt", text=text)


def _walk_to(after: GameState, start: GameState, moves: Moves) -> Choice:
    space = int(after.game.position[start.game.active])
    return Choice("walk", tr("Walk to {place}", place=_name(after, space)), moves, space=space)


def _name(position: GameState, space: int) -> str:
    return space_texts(position.kit.board, tile_text)[space]


def _plays(asked: GameState, passes: Moves, possible: Sequence[Move]) -> Iterator[Choice]:
    """One for each card that can be played, from each hand that has it."""
    heroes, cards = asked.kit.heroes, asked.kit.box.cards
    payments = dict[int, list[tuple[int, Moves]]]()
    for move in (move for move in possible if kind_of(move) in actions.PLAYS):
        play = _play(asked, move)
        if asked.game.phase == state.LAY_TILE:
            yield msgspec.structs.replace(play, kind="tile", moves=(*passes, move))
            continue
        if (card := card_for(move)) not in payments:
            payments[card] = _payments(asked.played(move))
        for holder, pay in payments[card]:
            moves = (*passes, move, *pay)
            yield msgspec.structs.replace(
                play, moves=moves, holder=heroes[holder], card=cards[card]
            )


def _payments(after: GameState) -> list[tuple[int, Moves]]:
    if after.game.phase == state.WHO_PAYS:
        return [(subject_of(pay), (pay,)) for pay in after.actions() if pay != PASS]
    return [(int(after.game.payer), ())]


def _play(asked: GameState, move: Move) -> Choice:
    """As yet without its moves, and without the hand that pays."""
    board, heroes, kind = asked.kit.board, asked.kit.heroes, kind_of(move)
    subject, target = subject_of(move), target_of(move)
    if kind == actions.HEAL:
        hero = heroes[subject]
        return Choice("card", tr("Heal {hero}", hero=hero_text(hero)), (), hero=hero)
    if kind == actions.USE:
        card, hero = asked.kit.box.cards[subject], heroes[target]
        if asked.kit.box.is_aimed(card):
            text = tr("Play the {card} on {hero}", card=card_text(card), hero=hero_text(hero))
            return Choice("card", text, (), hero=hero)
        return Choice("card", tr("Play the {card}", card=card_text(card)), ())
    if kind == actions.LAY:
        space = board.places.index(board.crossroads[subject])
        sides, here = board.tile_turns[subject][target], int(asked.game.position[asked.game.active])
        text = tr("Open {tile} to the {sides}", tile=_name(asked, space), sides=sides_text(sides))
        return Choice("card", text, (), space=space, sides=sides, halt=here)
    place = place_text(board.places[target])
    if kind == actions.STRIKE:
        card = card_text(asked.kit.box.cards[subject])
        text = tr("Play the {card} at {place}", card=card, place=place)
        return Choice("card", text, (), space=target)
    hero = heroes[subject if kind == actions.SEND else asked.game.active]
    text = tr("Jump with {hero} to {place}", hero=hero_text(hero), place=place)
    return Choice("card", text, (), space=target, hero=hero)


def _luck(position: GameState, before: Moves) -> Iterator[Choice]:
    phase = position.game.phase
    for move, _ in position.chances():
        pictures: Sequence[str | int]
        if phase == state.ROLLING:
            pips = int(position.kit.tables.step_die[move])
            text, pictures = tr("Rolled {pips}", pips=pips), [pips]
        elif phase == state.TURNING_UP:
            text = tr("A monster") if move else tr("A blank")
            pictures = ["monster" if move else "blank"]
            if move >= state.FIRST_KIND:
                kind = own_text(position.kit.box.monster_kinds[move - state.FIRST_KIND])
                text = tr("A monster: {kind}", kind=kind)
            elif move and position.kit.box.monster_kinds:
                text = tr("A plain monster")
        else:
            names = POWERS if phase == state.SHOWING_TOKEN else position.kit.box.cards
            pictures = faces_of(move, position.dice) if phase == state.THROWING else [names[move]]
            text = things([str(each) for each in pictures])
        yield Choice("luck", text, (*before, move), pictures)
