"""Whether some heroes can set a box up, and which of the user's values stands in the way."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from nwsim.box import components as parts
from nwsim.box import schema
from nwsim.box.abilities import ability_problems
from nwsim.box.board import Board, board_of
from nwsim.box.contents import STANDARD, Box, supply_for
from nwsim.box.layers import line_at
from nwsim.box.problems import BoxError, Problem, Problems
from nwsim.errors import InputError, unknown
from nwsim.language import msg, tr


def check_playable(box: Box, heroes: Sequence[str]) -> Board:
    """Raises a BoxError unless these heroes can set the box up."""
    for hero in heroes:
        if hero not in box.heroes:
            raise InputError(unknown(msg("hero"), hero, box.heroes))
    if len(heroes) > parts.MAX_HEROES:
        raise InputError(tr("at most {most} heroes play.", most=parts.MAX_HEROES))
    problems = Problems(count_problems(box, heroes))
    try:
        board = board_of(box.values)
    except BoxError as error:
        problems.extend(error.problems)
    if problems:
        raise BoxError(all_located(problems, box))
    return board


def all_located(problems: Iterable[Problem], box: Box) -> list[Problem]:
    """New names on the standard board break every road and position, but that is one problem."""

    def is_stranded(problem: Problem) -> bool:
        names_a_place = problem.item or problem.key.startswith(schema.POSITIONS)
        return bool(names_a_place) and box.sources.get(problem.key) == STANDARD

    message = tr(
        "the standard roads lead to places that this board lacks. Give your own roads too."
    )
    stranded = Problem("board.roads", message, related=("board",))
    distinct = dict.fromkeys(stranded if is_stranded(each) else each for each in problems)
    return [located(problem, box) for problem in distinct]


def located(problem: Problem, box: Box) -> Problem:
    """Points at the user's own value: that of the key itself, or else of a related one."""
    given = [key for key, source in box.sources.items() if source != STANDARD]
    if problem.key in given:
        key, item = problem.key, problem.item
    else:
        key, item = next(filter(problem.concerns, given), ""), 0
    return replace(problem, source=box.sources.get(key, ""), line=line_at(box.lines, key, item))


def count_problems(box: Box, heroes: Sequence[str]) -> Iterator[Problem]:
    yield from ability_problems(box.values)
    yield from _limit_problems(box)
    yield from _supply_problems(box, heroes, len(box.values.get("board.locations", ())))


def _limit_problems(box: Box) -> Iterator[Problem]:
    lives = msg("The lives that each hero starts with ({value}) are over the most, {most}.")
    cards = msg("The cards that each hero starts with ({value}) do not fit in a hand of {most}.")
    for key, limit, plain in (
        ("lives", "max_lives", lives),
        ("opening_cards", "hand_limit", cards),
    ):
        value, most = box[f"rules.{key}"], box[f"rules.{limit}"]
        if value > most:
            message = tr(
                "is {value}, but may not be above rules.{limit}, {most}.",
                value=value,
                limit=limit,
                most=most,
            )
            said = tr(plain, value=value, most=most)
            yield Problem(f"rules.{key}", message, related=(f"rules.{limit}",), plain=said)
    for key in (f"heroes.{hero}.extra_lives" for hero in box.heroes):
        if (most := box["rules.max_lives"] + box[key]) > parts.MAX_LIVES:
            message = tr(
                "makes {most} lives at most; the limit is {max_lives}.",
                most=most,
                max_lives=parts.MAX_LIVES,
            )
            yield Problem(key, message, related=("rules.max_lives",))
    everything = supply_for(box, parts.HEROES)
    for table, total, most in (
        ("cards", sum(everything.cards), parts.MAX_CARDS),
        ("tokens", sum(everything.tokens), parts.MAX_TOKENS),
    ):
        if total > most:
            yield Problem(
                table,
                tr(
                    "{total} {table} in all; the limit is {most}.",
                    total=total,
                    table=table,
                    most=most,
                ),
                plain=tr(
                    "The counts add up to {total}; the limit is {most}.", total=total, most=most
                ),
            )


def _supply_problems(box: Box, heroes: Sequence[str], locations: int) -> Iterator[Problem]:
    supply = supply_for(box, heroes)
    team = tr("with {count} heroes", count=len(heroes))
    if (cards := supply.monsters + supply.blanks) < locations:
        yield Problem(
            "monsters.cards",
            tr(
                "too few monster cards {team}: {locations} locations need {locations}, "
                "and there are {cards}, monsters.blanks included.",
                team=team,
                locations=locations,
                cards=cards,
            ),
            related=("monsters.blanks", "board.locations"),
            plain=tr(
                "There are too few monster cards {team}: the locations need {needed}, and the "
                "box has {count}, blanks included.",
                team=team,
                needed=locations,
                count=cards,
            ),
        )
    each = box["monsters.tokens_each"]
    if sum(supply.tokens) < locations * each:
        yield Problem(
            "tokens",
            tr(
                "too few tokens {team}: {locations} locations × monsters.tokens_each "
                "{each} need {needed}, and {tokens} are in play.",
                team=team,
                locations=locations,
                each=each,
                needed=locations * each,
                tokens=sum(supply.tokens),
            ),
            related=("monsters.tokens_each", "board.locations"),
            plain=tr(
                "There are too few tokens {team}: {each} for each location makes {needed}, and "
                "the box has {count} for them.",
                team=team,
                each=each,
                needed=locations * each,
                count=sum(supply.tokens),
            ),
        )
    opening = box["rules.opening_cards"]
    if sum(supply.cards) < len(heroes) * opening:
        yield Problem(
            "cards",
            tr(
                "too few cards {team}: rules.opening_cards {opening} each need {count}, "
                "and {cards} are in play.",
                team=team,
                opening=opening,
                count=len(heroes) * opening,
                cards=sum(supply.cards),
            ),
            related=("rules.opening_cards",),
            plain=tr(
                "There are too few cards {team}: {each} for each hero makes {needed}, and the "
                "box has {count} for them.",
                team=team,
                each=opening,
                needed=len(heroes) * opening,
                count=sum(supply.cards),
            ),
        )
