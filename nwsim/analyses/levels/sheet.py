"""The page to keep in the box: the levels in words for a child, with pictures."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from nwsim.analyses.balance.rule_answers import minutes_of_a_win
from nwsim.analyses.levels.answer import NAMES, Levels
from nwsim.box.components import HEROES
from nwsim.language import alternatives, listing, msg, plural, tr
from nwsim.views.house_rules import HouseRule
from nwsim.views.pages import render

# At full size: the lines of text that the page holds, and the letters that go across it.
LINES, LETTERS = 51, 80
Heroes = tuple[str, ...]


class Cell(NamedTuple):
    rules: list[HouseRule]
    tenths_won: int
    minutes: int | None  # of a win


def sheet_page(answer: Levels) -> str:
    shared, own = answer.shared_and_own()
    parties, failures = _parties(answer, own), answer.failures()
    every = [rule for rules in (shared, *own) for rule in rules]
    notes = {text: rule.picture for rule in every for text in rule.follows}
    scale = 1.0
    while scale * _lines(shared, parties, [*failures, *notes], LETTERS / scale) > LINES:
        scale *= 0.98
    return render(
        "sheet.html",
        failures=failures,
        shared=shared,
        names=[tr(name).capitalize() for name in NAMES],
        parties=parties,
        notes=notes,
        scale=scale,
        bounds=answer.bounds(),
        caveat=caveat(answer),
    )


def _lines(
    shared: Sequence[HouseRule],
    parties: Mapping[str, list[Cell]],
    notes: Iterable[str],
    wide: float,
) -> float:
    """How many lines the page takes at most, if so many letters go across it."""

    def wrapped(text: str, share: float) -> int:
        return math.ceil(len(text) / (share * wide))

    def cell(rules: Iterable[HouseRule]) -> float:
        return 6.5 + sum(2 + wrapped(rule.instruction, 0.27) for rule in rules)

    header, heading = 4, 2.5
    always = sum(max(wrapped(rule.instruction, 0.28), 2) + 0.4 for rule in shared) / 1.5
    levels = sum(heading + max(cell(each.rules) for each in cells) for cells in parties.values())
    explained = sum(0.4 + wrapped(note, 1.05) * 0.9 for note in notes)
    return header + (heading + 1 + always) + levels + (heading + explained)


def _parties(answer: Levels, own: Sequence[list[HouseRule]]) -> dict[str, list[Cell]]:
    """One player plays all three heroes, so those levels are the ones for three."""
    by_heroes: dict[Heroes, dict[str, Cell]] = {}
    counts: dict[Heroes, set[int]] = {}
    for level, rules in zip(answer.levels, own, strict=True):
        row = level.results[0]
        heroes, win = tuple(row.heroes), minutes_of_a_win(row)
        minutes = None if win is None else max(5 * round(win / 5), 5)
        by_heroes.setdefault(heroes, {})[level.name] = Cell(
            rules, round(10 * row.win_rate), minutes
        )
        counts.setdefault(heroes, set()).add(level.players)
    return {
        _party(sorted(counts[heroes]), heroes): list(by_heroes[heroes].values())
        for heroes in sorted(by_heroes, key=len)
    }


def _party(counts: list[int], heroes: Heroes) -> str:
    players = f"{alternatives(map(str, counts))} {plural(counts[-1], 'player', 'players')}"
    return players if heroes == HEROES else f"{players}: {listing(map(str.title, heroes))}"


def caveat(answer: Levels) -> str:
    guesses = [tr("how well you play")]
    if any(row.pace and row.pace.assumed for row in answer.rows):
        guesses.append(tr("how fast"))
    if answer.open_readings:
        guesses.append(tr("how you read some rules"))
    tables = {key.partition(".")[0] for key in answer.assumed}
    for found, guess in (
        (tables & {"board"}, msg("the board")),
        (tables & {"heroes", "rules"}, msg("the dice")),
        (tables & {"cards", "tokens", "monsters"}, msg("the cards")),
    ):
        guesses += [tr(guess)] if found else []
    return tr("Worked out by a computer. Assumed: {guesses}.", guesses=listing(guesses))
