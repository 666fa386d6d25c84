"""The few plans that are worth playing out.

A plan is what the team does up to the next luck, and then perhaps what it does for each way that
the dice can fall. `expert`'s estimate only picks the plans. The rollouts rank them.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from nwsim.box.starts import Branch
from nwsim.engine import actions, state
from nwsim.engine.actions import FIGHT, PASS, STOP, kind_of, subject_of
from nwsim.engine.moves import Move
from nwsim.engine.positions import GameState
from nwsim.engine.roads import UNREACHABLE
from nwsim.engine.rules.options import idle_answer
from nwsim.games.asking import Chooser, plan_from
from nwsim.games.forecasts import Estimator
from nwsim.jit import each
from nwsim.language import alternatives, tr
from nwsim.views.board.naming import place_text
from nwsim.views.replay.plans import Worded, worded

MOST_PLANS, MOST_OPENINGS, MOST_ALIKE = 6, 5, 3
NEAREST_TARGETS = 5
_ABOUT_A_CARD = (actions.STRIKE, actions.DISCARD, actions.USE, actions.TAKE)


class Line(NamedTuple):
    moves: Sequence[Move]
    end: GameState


Words = Callable[[], str]  # in the language at hand


class Plan(NamedTuple):
    say: Words
    moves: Sequence[Move]  # up to the next luck
    branches: tuple[Branch, ...]  # each begins with those moves
    ways: Sequence[Sequence[int]]  # the spaces to draw
    estimate: float
    if_missed: Sequence[Move] | None = None  # what it says to do then, if it leads to a throw

    @property
    def text(self) -> str:
        return self.say()


class Planner:
    def __init__(
        self, position: GameState, expert: Chooser, team: Chooser, estimator: Estimator
    ) -> None:
        self._position, self._expert, self._team, self._estimator = (
            position,
            expert,
            team,
            estimator,
        )

    def plans(self) -> list[Plan]:
        """The best of each opening comes first, so that unlike plans get a place."""
        by_opening = [self._plans_after(opening) for opening in self._openings()]
        firsts = [plans[0] for plans in by_opening]
        others = sorted((p for plans in by_opening for p in plans[1:MOST_ALIKE]), key=_by_estimate)
        distinct = {plan.text: plan for plan in reversed([*firsts, *others])}
        return [plan for plan in [*firsts, *others] if distinct[plan.text] is plan][:MOST_PLANS]

    def _openings(self) -> list[Line]:
        """What each team would do, the plainest plans, and the best that differ in one choice."""
        position = self._position
        usual = [
            Line(*plan_from(position, c)) for c in (self._expert, self._team, _plainly, _fighting)
        ]
        chosen = {line.end: line for line in reversed(usual)}
        kinds = {_kind(line) for line in usual}
        others = sorted(
            self._deviations(usual[0].moves), key=lambda line: -self._estimator.of(line.end)
        )
        # Unlike ones first. Where all are of one kind, as at a fork, the next best follow.
        for must_differ in (True, False):
            for line in others:
                if len(chosen) < MOST_OPENINGS and not (must_differ and _kind(line) in kinds):
                    chosen.setdefault(line.end, line)
                    kinds.add(_kind(line))
            if any(
                line.end.game.phase in (state.ROLLING, state.THROWING) for line in chosen.values()
            ):
                break
        return list(chosen.values())

    def _deviations(self, moves: Sequence[Move]) -> Iterator[Line]:
        position, turn = self._position, self._position.game.turns
        for number, move in enumerate(moves):
            for other in (action for action in position.actions() if action != move):
                after = position.played(other)
                rest, end = (
                    plan_from(after, self._expert) if after.game.turns == turn else ([], after)
                )
                if not _asks_in_vain(after, rest):
                    yield Line([*moves[:number], other, *rest], end)
            position = position.played(move)

    def _plans_after(self, opening: Line) -> list[Plan]:
        """Best first."""
        end, words = opening.end, worded(self._position, opening.moves)

        def say() -> str:
            return worded(self._position, opening.moves).text

        plans = []
        if end.game.turns == self._position.game.turns:
            if end.game.phase == state.ROLLING and end.game.lives[end.game.active] > 0:
                plans = list(self._walks(opening, say))
            elif end.game.phase == state.THROWING:
                plans = list(self._fights(opening, say, words.way))
        distinct = {plan.branches: plan for plan in reversed(plans)}
        if len(distinct) > 1:
            return sorted(distinct.values(), key=_by_estimate)
        branches = plans[0].branches if plans else (Branch(tuple(opening.moves), 1.0),)
        return [Plan(say, opening.moves, branches, [words.way], self._estimator.of(end))]

    def _outcomes(
        self, opening: Line, follow: Callable[[GameState], Sequence[Move]]
    ) -> Iterator[tuple[Move, float, GameState, Sequence[Move]]]:
        for luck, chance in opening.end.chances():
            after = opening.end.played(luck)
            goes_on = after.is_question and after.game.turns == opening.end.game.turns
            yield luck, chance, after, follow(after) if goes_on else ()

    def _plan(
        self,
        say: Words,
        opening: Line,
        ways: Sequence[Sequence[int]],
        follow: Callable[[GameState], Sequence[Move]],
    ) -> Plan:
        branches, estimate = [], 0.0
        for luck, chance, after, moves in self._outcomes(opening, follow):
            branches.append(Branch((*opening.moves, luck, *moves), chance))
            for move in moves:
                after = after.played(move)
            estimate += chance * self._estimator.of(after)
        return Plan(say, opening.moves, tuple(branches), ways, estimate)

    def _walks(self, opening: Line, say: Words) -> Iterator[Plan]:
        game, kit = opening.end.game, opening.end.kit
        steps = kit.tables.distances[game.layout, game.position[game.active]]
        targets = [at for at in each(game.face_down | game.face_up) if 0 < steps[at] < UNREACHABLE]
        for target in sorted(targets, key=lambda at: steps[at])[:NEAREST_TARGETS]:
            heading = partial(_and_head_for, say, kit.board.locations[target])
            yield self._plan(heading, opening, [_way_to(opening.end, target)], _heading_for(target))

        @cache  # each roll is followed for the words, and again for the branches
        def as_expert(position: GameState) -> Sequence[Move]:
            return plan_from(position, self._expert)[0]

        walks = {
            int(str(luck).removeprefix("rolled ")): (after, moves)
            for luck, _, after, moves in self._outcomes(opening, as_expert)
            if moves
        }

        def by_roll() -> tuple[str, list[list[int]]]:
            return _by_roll({pips: worded(*walk, roughly=True) for pips, walk in walks.items()})

        yield self._plan(lambda: say() + by_roll()[0], opening, by_roll()[1], as_expert)

    def _fights(self, opening: Line, say: Words, way: Sequence[int]) -> Iterator[Plan]:
        """One for each card that can answer a miss, and one without."""
        missed = (
            after for *_, after, _ in self._outcomes(opening, lambda _: ()) if _is_miss(after)
        )
        if (miss := next(missed, None)) is None:
            return
        way = way or [int(miss.game.position[miss.game.active])]
        for action in miss.actions():
            moves, after = [action], miss.played(action)
            if after.game.phase == state.WHO_PAYS:
                moves.append(self._expert(after))
            answer = partial(_if_you_miss, say, miss, moves)
            yield self._plan(answer, opening, [way], _after_a_miss(moves))._replace(if_missed=moves)


def _and_head_for(say: Words, location: str) -> str:
    return tr("{plan}, and head for {place}", plan=say(), place=place_text(location))


def _if_you_miss(say: Words, miss: GameState, moves: Sequence[Move]) -> str:
    return tr("{plan}; if you miss, {answer}", plan=say(), answer=worded(miss, moves).text)


def _by_roll(walks: Mapping[int, Worded]) -> tuple[str, list[list[int]]]:
    """The words for what each roll does, and the ways to draw. One road needs no cases."""
    longest = walks[max(walks)] if walks else Worded("", [])
    is_one_road = all(
        walk.way == longest.way[: pips + 1] and len(walk.way) > pips and walk.toward
        for pips, walk in walks.items()
    )
    if len(walks) > 1 and is_one_road:
        return tr(", and {toward}", toward=longest.toward), [longest.way]
    rolls: dict[str, list[str]] = {}
    for pips in sorted(walks):
        rolls.setdefault(walks[pips].text, []).append(str(pips))
    cases = (
        tr("; with {pips}, {words}", pips=alternatives(pips), words=words)
        for words, pips in rolls.items()
    )
    return "".join(cases), [walk.way for walk in walks.values()]


def _by_estimate(plan: Plan) -> float:
    return -plan.estimate


def _kind(line: Line) -> frozenset[int]:
    """Equal for lines that differ only in who pays, or in where they lead."""
    kept = (move for move in line.moves if kind_of(move) not in (PASS, actions.PAY))
    return frozenset(
        kind_of(m) + (subject_of(m) if kind_of(m) in _ABOUT_A_CARD else 0) for m in kept
    )


def _asks_in_vain(position: GameState, moves: Sequence[Move]) -> bool:
    """Whether a card is asked for and then refused."""
    return position.game.phase == state.WHO_PAYS and list(moves[:1]) == [PASS]


def _plainly(position: GameState) -> Move:
    idle, possible = idle_answer(position.game.phase), position.actions()
    return position.named(idle) if idle in possible else possible[0]


def _fighting(position: GameState) -> Move:
    return position.named(FIGHT) if FIGHT in position.actions() else _plainly(position)


def _is_miss(position: GameState) -> bool:
    return position.game.phase == state.HELP_FIGHT and position.game.tokens_removed == 0


def _after_a_miss(moves: Sequence[Move]) -> Callable[[GameState], Sequence[Move]]:
    return lambda position: moves if _is_miss(position) else ()


def _heading_for(target: int) -> Callable[[GameState], Sequence[Move]]:
    def choose(position: GameState) -> Move:
        game, box = position.game, position.kit.tables
        if game.phase != state.NEXT_STEP:
            return _plainly(position)
        if (space := game.position[game.active]) == target and STOP in position.actions():
            return position.named(STOP)
        left = box.distances[game.layout, box.neighbours[space], target]
        return position.named(actions.step(min(each(game.ways), key=lambda way: left[way])))

    return lambda position: plan_from(position, choose)[0]


def _way_to(position: GameState, target: int) -> list[int]:
    game, box = position.game, position.kit.tables
    way, left = [int(game.position[game.active])], box.distances[game.layout, :, target]
    while way[-1] != target:
        beside = (box.neighbours[way[-1], exit] for exit in each(box.exits[game.layout, way[-1]]))
        way.append(int(min(beside, key=lambda space: left[space])))
    return way
