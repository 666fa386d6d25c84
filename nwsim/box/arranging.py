"""Holding a position against a box: names become numbers, and what cannot be is refused."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from nwsim.box.abilities import KINDS
from nwsim.box.board import Board, board_of
from nwsim.box.components import HEROES, POWERS, SIDES
from nwsim.box.contents import Box, supply_for
from nwsim.box.layers import line_at
from nwsim.box.places import Spaces
from nwsim.box.problems import Problem, Problems
from nwsim.box.starts import Start, Where
from nwsim.box.values import one_of
from nwsim.errors import InputError, Option, quote
from nwsim.language import msg, tr


@dataclass
class Arrangement:
    """The table as a turn begins. What is unseen includes all that may or may not be used up."""

    active: int
    turn_number: int
    spaces: list[int]
    lives: list[int]
    dead_turns: list[int]
    hands: list[Sequence[str]]
    monsters: dict[int, Sequence[str]]  # by location; one with no tokens is cleared
    tile_turns: dict[int, int]
    pile_size: int
    unseen_cards: Mapping[str, int]
    unseen_tokens: Mapping[str, int]
    monsters_defeated: int
    blanks_found: int
    quiet_turns: int = 0
    kinds: Mapping[int, str] = field(default_factory=dict)  # by location
    kinds_found: Mapping[str, int] = field(default_factory=dict)  # showing or defeated
    abilities_used: Mapping[str, int] = field(default_factory=dict)


def arranged(start: Start, box: Box) -> Arrangement:
    """Raises a BoxError with the line of every value that this box does not allow."""
    unknown_names(start, box).raise_any()
    return _Arranger(start, box).arrangement()


def unknown_names(start: Start, box: Box) -> Problems:
    """The heroes, cards, kinds of monster and abilities of a position that this box lacks."""
    pile, used = start.pile if isinstance(start.pile, Mapping) else {}, start.used
    known = {
        msg("hero"): box.heroes,
        msg("card"): box.cards,
        msg("kind of monster"): box.monster_kinds,
        msg("ability"): tuple(ability.name for ability in box.abilities),
    }
    hero, card, kind, ability = known
    counted = [
        *((hero, "heroes", start.heroes), (card, "pile", pile), (card, "used.cards", used.cards)),
        *((kind, "used.kinds", used.kinds), (ability, "used.abilities", used.abilities)),
    ]
    named = [(what, f"{key}.{name}", name, 0) for what, key, names in counted for name in names]
    named += [(kind, f"kinds.{place}", name, 0) for place, name in start.kinds.items()]
    for holder, each in start.heroes.items():
        named += [(card, f"heroes.{holder}.cards", c, n) for n, c in enumerate(each.cards, 1)]
    problems = Problems()
    for what, key, name, item in named:
        try:
            _check_name(what, name, known[what])
        except InputError as error:
            problems.append(problem_in(start, key, str(error), item))
    return problems


def _check_name(what: str, name: str, known: tuple[str, ...]) -> None:
    if not known:
        raise InputError(
            tr(
                "this box has no {what} {name}. Give your own with {box} or {variant}.",
                what=tr(what),
                name=quote(name),
                box=Option("box"),
                variant=Option("variant"),
            )
        )
    one_of(what, known, str)(name)


def can_die_out_of_turn(box: Box) -> bool:
    return any(each.lives < 0 and (each.on == "all" or each.names_hero) for each in box.abilities)


def problem_in(start: Start, key: str, message: str, item: int = 0) -> Problem:
    return Problem(key, message, start.file, line_at(start.lines, key, item))


def where_is(board: Board, space: int) -> Where:
    """As a file names the space."""
    if space < len(board.places):
        return board.places[space]
    number, path = next((n, path) for n, path in enumerate(board.road_spaces, 1) if space in path)
    where = board.places[path[0]], board.places[path[-1]], path.index(space)
    return where if len(board.roads_between(path[0], path[-1])) == 1 else (*where, number)


class _Arranger:
    def __init__(self, start: Start, box: Box) -> None:
        self._start, self._box, self._board = start, box, board_of(box.values)
        self._spaces, self._supply = Spaces(self._board), supply_for(box, list(start.heroes))
        self._problems = Problems()

    def arrangement(self) -> Arrangement:
        start = self._start
        monsters = self._by_place("monsters", start.monsters, self._monster)
        tile_turns = self._by_place("crossroads", start.crossroads, self._tile)
        spaces = [self._hero_space(name) for name in start.heroes]
        lives = [self._lives(name) for name in start.heroes]
        pile_size, cards = self._cards()
        tokens = self._tokens()
        self._check_uses()
        self._problems.raise_any()
        kinds = self._by_place("kinds", start.kinds, partial(self._kind, monsters))
        defeated, blanks = self._monster_cards(monsters)
        self._problems.raise_any()
        kinds_found = self._kinds_found(kinds, defeated + sum(map(bool, monsters.values())))
        self._check_standing(spaces, lives, monsters)
        self._problems.raise_any()
        return Arrangement(
            active=list(start.heroes).index(start.turn),
            turn_number=start.turn_number,
            quiet_turns=start.quiet_turns,
            spaces=spaces,
            lives=lives,
            dead_turns=[hero.dead_turns or 0 for hero in start.heroes.values()],
            hands=[hero.cards for hero in start.heroes.values()],
            monsters=monsters,
            kinds=kinds,
            tile_turns=tile_turns,
            pile_size=pile_size,
            unseen_cards=cards,
            unseen_tokens=tokens,
            monsters_defeated=defeated,
            blanks_found=blanks,
            kinds_found=kinds_found,
            abilities_used=start.used.abilities,
        )

    def _note(self, key: str, message: str) -> None:
        self._problems.append(problem_in(self._start, key, message))

    def _by_place(self, table: str, given: Mapping[str, Any], read: Any) -> dict[int, Any]:
        found = {}
        for typed, value in given.items():
            try:
                number, meant = read(typed, value)
                if number in found:
                    raise InputError(tr("this place is given twice. Keep one."))
                found[number] = meant
            except InputError as error:
                self._note(f"{table}.{typed}", str(error))
        return found

    def _monster(self, typed: str, tokens: Sequence[str]) -> tuple[int, Sequence[str]]:
        locations, most = self._board.locations, self._box["monsters.tokens_each"]
        location = locations.index(self._spaces.place(typed, locations, tr("a location")))
        if len(tokens) > most:
            raise InputError(
                tr(
                    "has {count} tokens, but a monster gets only {most}.",
                    count=len(tokens),
                    most=most,
                )
            )
        return location, tokens

    def _kind(
        self, monsters: Mapping[int, Sequence[str]], typed: str, kind: str
    ) -> tuple[int, str]:
        location, _ = self._monster(typed, ())
        if not monsters.get(location):
            raise InputError(tr("no monster shows there. List its tokens under [monsters]."))
        return location, kind

    def _kinds_found(self, showing: Mapping[int, str], found: int) -> Counter[str]:
        """`found` counts the monsters that are known to have been turned up."""
        start, stock = self._start, {k: self._box[KINDS + k] for k in self._box.monster_kinds}
        kinds = Counter(showing.values()) + Counter(start.used.kinds)
        keys = {kind: f"kinds.{typed}" for typed, kind in start.kinds.items()}
        keys |= {kind: f"used.kinds.{kind}" for kind in start.used.kinds}
        for kind in (kind for kind in kinds if kinds[kind] > stock[kind]):
            text = tr(
                "that makes {count} × {kind}, but the box has {stock}.",
                count=kinds[kind],
                kind=kind,
                stock=stock[kind],
            )
            self._note(keys[kind], text)
        if found - kinds.total() > (plain := self._supply.monsters - sum(stock.values())):
            text = tr(
                "that makes {count} plain monsters, but the box has {stock}. Give the kinds of the "
                "others under [kinds] or in used.kinds.",
                count=found - kinds.total(),
                stock=plain,
            )
            self._note("used.monsters" if start.used.monsters else "monsters", text)
        return kinds

    def _check_uses(self) -> None:
        for ability in self._box.abilities:
            count = self._start.used.abilities.get(ability.name, 0)
            if ability.uses is not None and count > ability.uses:
                text = tr("is {count}, but its `uses` is {most}.", count=count, most=ability.uses)
                self._note(f"used.abilities.{ability.name}", text)

    def _tile(self, typed: str, sides: Sequence[str]) -> tuple[int, int]:
        board = self._board
        crossroad = board.crossroads.index(
            self._spaces.place(typed, board.crossroads, tr("a crossroad"))
        )
        listed, on_a_road = board.tiles[crossroad][1], board.sides_on_a_road(crossroad)
        turned = [{SIDES[SIDES.index(side) - by] for side in listed} for by in range(len(SIDES))]
        for turn, open_sides in enumerate(board.tile_turns[crossroad]):
            if set(sides) in turned and on_a_road & set(sides) == on_a_road & set(open_sides):
                return crossroad, turn
        allowed = tr(" or ").join(str(list(each)) for each in board.tile_turns[crossroad])
        raise InputError(
            tr("this tile cannot lie so. It can be open to {allowed}.", allowed=allowed)
        )

    def _hero_space(self, name: str) -> int:
        at = self._start.heroes[name].at or self._board.start
        try:
            return self._spaces.at(at)
        except InputError as error:
            self._note(f"heroes.{name}.at", str(error))
            return 0

    def _lives(self, name: str) -> int:
        hero, extra = self._start.heroes[name], self._box[f"heroes.{name}.extra_lives"]
        lives = self._box["rules.lives"] + extra if hero.lives is None else hero.lives
        if lives > (most := self._box["rules.max_lives"] + extra):
            limit = "rules.max_lives" + (f" + heroes.{name}.extra_lives" if extra else "")
            self._note(
                f"heroes.{name}.lives",
                tr("is {lives}, but {limit} is {most}.", lives=lives, limit=limit, most=most),
            )
        if lives and hero.dead_turns and not can_die_out_of_turn(self._box):
            self._note(f"heroes.{name}.dead_turns", tr("counts only for a hero with no lives."))
        return lives

    def _take(self, left: Counter[str], what: str, key: str, taken: Mapping[str, int]) -> None:
        absent = {self._box[f"heroes.{h}.power"]: h for h in HEROES if h not in self._start.heroes}
        for kind, count in taken.items():
            left[kind] -= count
            if count and left[kind] < 0:
                stock = 0 if kind in absent else self._box[f"{what}s.{kind}"]
                why = (
                    tr("without {absent} none is in play", absent=absent[kind])
                    if kind in absent
                    else tr("the box has {stock}", stock=stock)
                )
                own = f"{key}.{kind}" if f"{key}.{kind}" in self._start.lines else key
                self._note(
                    own,
                    tr(
                        "that makes {count} × {what} {kind}, but {why}.",
                        count=stock - left[kind],
                        what=what,
                        kind=kind,
                        why=why,
                    ),
                )

    def _cards(self) -> tuple[int, Mapping[str, int]]:
        start, limit = self._start, self._box["rules.hand_limit"]
        left = Counter(dict(zip(self._box.cards, self._supply.cards, strict=True)))
        for name, hero in start.heroes.items():
            key = f"heroes.{name}.cards"
            for card in set(hero.cards) - set(self._box.held_cards):
                self._note(key, tr("a {card} is never held: it acts when it is drawn.", card=card))
            for card in set(hero.cards) & set(self._box["rules.duds"]) & set(self._box.held_cards):
                self._note(key, tr("a {card} is never held: rules.duds lists it.", card=card))
            if len(hero.cards) > limit:
                self._note(
                    key,
                    tr(
                        "holds {count} cards, but the hand limit is {limit}.",
                        count=len(hero.cards),
                        limit=limit,
                    ),
                )
            self._take(left, "card", key, Counter(hero.cards))
        self._take(left, "card", "used.cards", start.used.cards)
        if isinstance(start.pile, Mapping):
            self._take(left, "card", "pile", start.pile)
            return sum(start.pile.values()), start.pile
        if start.pile is not None and start.pile > (+left).total():
            self._note(
                "pile",
                tr(
                    "is {pile}, but at most {total} cards can be left.",
                    pile=start.pile,
                    total=(+left).total(),
                ),
            )
        return left.total() if start.pile is None else start.pile, left

    def _tokens(self) -> Mapping[str, int]:
        left = Counter(dict(zip(POWERS, self._supply.tokens, strict=True)))
        for typed, tokens in self._start.monsters.items():
            self._take(left, "token", f"monsters.{typed}", Counter(tokens))
        self._take(left, "token", "used.tokens", self._start.used.tokens)
        return left

    def _monster_cards(self, monsters: Mapping[int, Sequence[str]]) -> tuple[int, int]:
        """How many of the cleared locations are known to have had a monster, and how many a blank.

        The rest is drawn for each game. Counting those that must have been monsters as known would
        leave too many blanks among the others.
        """
        supply, used = self._supply, self._start.used
        showing = sum(map(bool, monsters.values()))
        cleared = len(monsters) - showing
        if showing + used.monsters > supply.monsters or used.blanks > supply.blanks:
            message = tr(
                "the box has only {monsters} monsters and {blanks} blanks.",
                monsters=supply.monsters,
                blanks=supply.blanks,
            )
            self._note("used" if used.monsters or used.blanks else "monsters", message)
        elif used.monsters + used.blanks > cleared:
            self._note(
                "used",
                tr(
                    "has more monsters and blanks than the {cleared} cleared locations.",
                    cleared=cleared,
                ),
            )
        defeated = max(used.monsters, cleared - supply.blanks)
        gone = (defeated + showing) * self._box["monsters.tokens_each"]
        gone -= sum(map(len, monsters.values()))
        if sum(used.tokens.values()) > gone:
            self._note(
                "used.tokens", tr("only {gone} can be gone. Is used.monsters given?", gone=gone)
            )
        unknown = cleared - used.monsters - used.blanks
        if used.blanks == supply.blanks and not self._box.monster_kinds:
            return used.monsters + unknown, used.blanks
        is_out_of_monsters = showing + used.monsters == supply.monsters
        return used.monsters, used.blanks + unknown * is_out_of_monsters

    def _check_standing(
        self, spaces: Sequence[int], lives: Sequence[int], monsters: Mapping[int, Sequence[str]]
    ) -> None:
        """Only Vega leaves a hero on a face-down card, which it turns up if it lives so long."""
        start = self._start
        can_die_there = any(each.lives < 0 or each.draw for each in self._box.abilities)
        for name, space, left in zip(start.heroes, spaces, lives, strict=True):
            is_under_way = name == start.turn and (start.rolled is not None or start.thrown)
            is_face_down = space < len(self._board.locations) and space not in monsters
            if is_face_down and (is_under_way if left else not can_die_there):
                self._note(
                    f"heroes.{name}.at",
                    tr(
                        "the card there would have been turned up. List the location under "
                        "[monsters]."
                    ),
                )
            elif name == start.turn and start.thrown and not (monsters.get(space) and left):
                self._note(
                    "thrown",
                    tr("only a living hero on a monster throws, and {name} is not.", name=name),
                )
