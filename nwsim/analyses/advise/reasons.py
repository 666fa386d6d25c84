"""Why the first choice is first, in one short sentence.

A reason is a fact that the rules settle, in which the first choice differs from its *rival*: the
best of those that the figures put behind it. Where they put none behind, nothing is claimed.
"""

from collections.abc import Iterator, Sequence
from enum import Enum
from functools import reduce
from typing import NamedTuple

from nwsim.box.components import CARDS, POWERS
from nwsim.engine import actions, state
from nwsim.engine.actions import PASS, kind_of
from nwsim.engine.moves import Move
from nwsim.engine.positions import GameState
from nwsim.engine.roads import UNREACHABLE
from nwsim.engine.rules.cards import card_for
from nwsim.games.forecasts import Estimator
from nwsim.jit import each, has
from nwsim.language import counted, msg, tr
from nwsim.views.board.naming import place_text
from nwsim.views.wording import card_text, hero_text, percent

GOOD_ODDS, BAD_ODDS = 0.5, 0.7  # of a hit: worth saying for a fight, and against one


class Why(Enum):
    ONLY_CHOICE = msg("There is no other choice.")
    TOO_CLOSE = msg("These choices are too close to tell apart.")
    ALL_LOSE = msg("No choice can still win, if expert plays on.")
    AHEAD = msg("The first choice that is clearly worse is {points:.1f} points behind.")
    WINS = msg("It wins the game.")
    WINS_SOON = msg("It wins whatever luck brings, if expert plays on.")
    OTHERS_LOSE = msg("Every other choice loses for certain, if expert plays on.")
    COVERED = msg("{hero} holds a {card} if you miss.")
    HITS = msg("{hero} hits the monster at {place} with {share} of all throws.")
    CANNOT_HIT = msg("{hero}'s dice cannot hit the monster at {place}.")
    MAY_MISS = msg("{hero} would miss the monster at {place} with {share} of all throws.")
    ALIVE = msg("{hero} is then alive.")
    LIVES = msg("{hero} then has {lives}.")
    DEFEATS = msg("It defeats the monster at {place}.")
    STRIKES = msg("It leaves the monster at {place} with {tokens}.")
    EMPTY_PILE = msg("The pile is empty, so {share} of all rolls would lose the game.")
    KEEPS_FOR = msg("{hero} keeps the {card}, which works on the monster at {place}.")
    KEEPS = msg("{hero} keeps the {card} for later.")
    TURNS_UP = msg("{hero} turns up the card at {place}.")
    LAST_LIFE = msg("{hero} has one life left, and a monster may lie at {place}.")
    NEAR_CARD = msg("{hero} is then {steps} from the face-down card at {place}.")
    NEAR_MONSTER = msg("{hero} is then {steps} from the monster at {place}.")
    SPARES_PILE = msg("A roll may take a card from the pile, which is down to {cards}.")


_FIGURES_ONLY = (Why.ONLY_CHOICE, Why.TOO_CLOSE, Why.ALL_LOSE, Why.AHEAD)
_COVERED_BY_THE = msg("{hero} holds the {card} if you miss.")


class Reason(NamedTuple):
    why: Why
    hero: str = ""
    card: str = ""
    place: str = ""
    amount: float = 0  # a count or a share

    @property
    def only_repeats_figures(self) -> bool:
        return self.why in _FIGURES_ONLY

    def text(self) -> str:
        count, takes_a = int(self.amount), self.card in CARDS and self.card != "blood"
        return tr(
            _COVERED_BY_THE if self.why is Why.COVERED and not takes_a else self.why.value,
            hero=self.hero and hero_text(self.hero),
            card=self.card and card_text(self.card),
            place=self.place and place_text(self.place),
            share=percent(self.amount, 0),
            points=100 * self.amount,
            lives=counted(count, "life", "lives"),
            tokens=counted(count, "token", "tokens"),
            steps=counted(count, "step", "steps"),
            cards=counted(count, "card", "cards"),
        )


class Candidate(NamedTuple):
    moves: Sequence[Move]  # they hold no luck
    chance: float
    if_missed: Sequence[Move] | None = None  # if they lead to a throw; by default, what is best


def reason_for(
    position: GameState, groups: Sequence[Sequence[Candidate]], estimator: Estimator
) -> Reason:
    """`groups` has the best first."""
    best, *others = (_Outlook(position, each, estimator) for group in groups for each in group)
    if best.end.outcome == "win":
        return Reason(Why.WINS)
    if best.is_certain(0) and all(each.is_certain(0) for each in others):
        return Reason(Why.ALL_LOSE)
    if len(groups) == 1:
        return Reason(Why.TOO_CLOSE if others else Why.ONLY_CHOICE)
    rival = others[len(groups[0]) - 1]
    if position.game.turns and (reason := next(_of_fights(best, rival), None)):
        return reason
    if best.is_certain(1):
        return Reason(Why.WINS_SOON)
    if all(each.is_certain(0) for each in others):
        return Reason(Why.OTHERS_LOSE)
    for facts in (_of_pieces, _of_odds, _of_places) if position.game.turns else ():
        for reason in facts(best, rival):
            return reason
    return Reason(Why.AHEAD, amount=best.candidate.chance - rival.candidate.chance)


class _Outlook:
    """Where a candidate leads."""

    def __init__(self, position: GameState, candidate: Candidate, estimator: Estimator) -> None:
        self.before, self.candidate, self._estimator = position.game, candidate, estimator
        self.end = reduce(GameState.played, candidate.moves, position)
        self.game, self.kit, self.active = self.end.game, position.kit, position.game.active
        self.hero, self.space = self.kit.heroes[self.active], int(self.game.position[self.active])

    def is_certain(self, chance: int) -> bool:
        return self.candidate.chance == chance == self._estimator.of(self.end)

    def awaits(self, luck: int) -> bool:
        """In the turn under way."""
        return self.game.phase == luck and self.game.turns == self.before.turns

    def place(self, location: int | None = None) -> str:
        return self.kit.board.locations[self.space if location is None else location]

    @property
    def hit(self) -> float:
        """The chance of it, if a throw is due."""
        return float(self.kit.tables.hit_chances[self.active, self.game.powers_at[self.space]])

    def cover(self) -> tuple[str, str] | None:
        """The holder and the card with which every miss is answered, so that it costs no life."""
        if not self.awaits(state.THROWING) or self.game.tokens_removed:
            return None
        thrown = (self.end.played(throw) for throw, _ in self.end.chances())
        misses = {after for after in thrown if not self._has_hit(after)}
        covers = {self._answer_to(miss) for miss in misses}
        return covers.pop() if len(covers) == 1 else None

    def _has_hit(self, after: GameState) -> bool:
        return bool(after.game.tokens_left[self.space] < self.game.tokens_left[self.space])

    def _answer_to(self, miss: GameState) -> tuple[str, str] | None:
        if miss.game.phase != state.HELP_FIGHT or miss.game.turns != self.game.turns:
            return None
        moves = self.candidate.if_missed or self._best_answer(miss)
        if kind_of(moves[0]) not in (actions.STRIKE, actions.USE) or moves[0] not in miss.actions():
            return None
        after, card = reduce(GameState.played, moves, miss), card_for(moves[0])
        is_spared = after.game.lives[self.active] >= miss.game.lives[self.active]
        is_safe = self._has_hit(after) or after.game.is_shielded
        holders = (miss.game.hands[:, card] > after.game.hands[:, card]).nonzero()[0]
        if not (is_spared and is_safe and len(holders)):
            return None
        return self.kit.heroes[holders[0]], self.kit.box.cards[card]

    def _best_answer(self, miss: GameState) -> Sequence[Move]:
        answers = []
        for move in sorted(miss.actions(), key=lambda move: move != PASS):  # so that a tie passes
            after = miss.played(move)
            pays = after.actions() if after.game.phase == state.WHO_PAYS else []
            answers += [[move, pay] for pay in pays] or [[move]]
        return max(answers, key=lambda m: self._estimator.of(reduce(GameState.played, m, miss)))

    def nearest(self) -> tuple[int, int]:
        """The steps to the nearest face-down card or monster that the hero can hit, and where."""
        game = self.game
        steps = self.kit.tables.distances[game.layout, self.space]
        targets = each(game.face_down | game.face_up & int(game.can_hit[self.active]))
        return min(((int(steps[at]), at) for at in targets), default=(UNREACHABLE, 0))


def _of_fights(best: _Outlook, rival: _Outlook) -> Iterator[Reason]:
    if (cover := best.cover()) and not rival.cover():
        yield Reason(Why.COVERED, *cover)
    is_other_fight = not best.awaits(state.THROWING) or best.space != rival.space
    if rival.awaits(state.THROWING) and is_other_fight and rival.hit == 0 and not rival.cover():
        yield Reason(Why.CANNOT_HIT, rival.hero, place=rival.place())


def _of_pieces(best: _Outlook, rival: _Outlook) -> Iterator[Reason]:
    own, other, heroes = best.game, rival.game, best.kit.heroes
    for hero in (own.lives > other.lives).nonzero()[0]:
        why = Why.LIVES if other.lives[hero] else Why.ALIVE
        if own.lives.sum() > other.lives.sum() or why is Why.ALIVE:
            yield Reason(why, heroes[hero], amount=int(own.lives[hero]))
    for at in each(best.before.face_up):
        if (left := int(own.tokens_left[at])) < other.tokens_left[at]:
            yield Reason(Why.STRIKES if left else Why.DEFEATS, place=best.place(at), amount=left)


def _of_odds(best: _Outlook, rival: _Outlook) -> Iterator[Reason]:
    fights, rival_fights = best.awaits(state.THROWING), rival.awaits(state.THROWING)
    if fights and (best.hit > rival.hit if rival_fights else best.hit >= GOOD_ODDS):
        yield Reason(Why.HITS, best.hero, place=best.place(), amount=best.hit)
    is_risky = rival_fights and not rival.game.tokens_removed and rival.hit < BAD_ODDS
    if is_risky and not fights and not rival.cover():
        yield Reason(Why.MAY_MISS, rival.hero, place=rival.place(), amount=1 - rival.hit)
    if _spares_a_roll(best, rival) and rival.game.pile_size == 0:
        rolls = rival.end.chances()
        share = sum(p for roll, p in rolls if rival.end.played(roll).outcome == "out_of_cards")
        if share:
            yield Reason(Why.EMPTY_PILE, amount=share)


def _spares_a_roll(best: _Outlook, rival: _Outlook) -> bool:
    """It waits, jumps or fights. Playing some other card first spares none."""
    is_past = best.game.turns > best.before.turns or not best.end.is_question
    return rival.awaits(state.ROLLING) and is_past and not best.awaits(state.ROLLING)


def _of_places(best: _Outlook, rival: _Outlook) -> Iterator[Reason]:
    game, hero = best.game, best.hero
    if best.awaits(state.TURNING_UP) and not rival.awaits(state.TURNING_UP):
        yield Reason(Why.TURNS_UP, hero, place=best.place())
    yield from _kept_cards(best, rival)
    is_bold = rival.awaits(state.TURNING_UP) and not best.awaits(state.TURNING_UP)
    if is_bold and best.before.lives[best.active] == 1 and game.unseen_monsters:
        yield Reason(Why.LAST_LIFE, hero, place=rival.place())
    steps, at = best.nearest()
    if game.lives[best.active] and 0 < steps < rival.nearest()[0]:
        why = Why.NEAR_CARD if has(game.face_down, at) else Why.NEAR_MONSTER
        yield Reason(why, hero, place=best.place(at), amount=steps)
    if _spares_a_roll(best, rival) and game.pile_size and best.kit.tables.draw_chance:
        yield Reason(Why.SPARES_PILE, amount=game.pile_size)


def _kept_cards(best: _Outlook, rival: _Outlook) -> Iterator[Reason]:
    own, other = best.game, rival.game
    for hero, card in zip(*(own.hands > other.hands).nonzero(), strict=True):
        if own.held[card] > other.held[card]:
            holder, name = best.kit.heroes[hero], best.kit.box.cards[card]
            for at in each(own.face_up) if name in POWERS else ():
                if own.tokens[at, card]:
                    yield Reason(Why.KEEPS_FOR, holder, name, best.place(at))
            yield Reason(Why.KEEPS, holder, name)
