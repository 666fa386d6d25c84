"""The check of a box file."""

from nwsim.box.board import board_of
from nwsim.box.checking import CheckedBox, Contradiction, unplayed_notices
from nwsim.box.components import HEROES, MAX_HEROES, POWERS
from nwsim.box.contents import Box
from nwsim.box.playable import count_problems, located
from nwsim.box.problems import Problem
from nwsim.box.spelling import word
from nwsim.language import counted, msg, nouns, tr
from nwsim.views.abilities import additions_in
from nwsim.views.box_listing import toml_value
from nwsim.views.sheet import Sheet

_CONTRADICTIONS = {
    "value": msg("is {found}, but the rulebook has {stated}."),
    "tokens": msg("{found} tokens in all, but the rulebook's set-up takes {stated}."),
    "locations": msg("{found}, but the rulebook has {stated}."),
    "crossroads": msg("{found}, but the rulebook has {stated}."),
    "dice": msg("the rulebook gives a hero {stated} dice, not {found}."),
    "own_power": msg("no face shows this hero's own power, but by the rulebook one does."),
    "other_powers": msg("a face shows another hero's own power, but by the rulebook none does."),
}
_COUNTED = {
    "locations": nouns("location", "locations"),
    "crossroads": nouns("crossroad", "crossroads"),
}


def findings_sheet(checked: CheckedBox, file: str) -> Sheet:
    warnings = [
        *(warning_for(each, checked.box) for each in checked.contradictions),
        *forgotten_warnings(checked, file),
    ]
    warnings.sort(key=lambda warning: warning.line)
    lines = [tr("Error: {problem}", problem=problem) for problem in checked.problems]
    lines += [tr("Warning: {warning}", warning=warning) for warning in warnings]
    if problems := len(checked.problems):
        lines.append(tr("This box cannot be played yet. Problems: {problems}.", problems=problems))
    return lines


def forgotten_warnings(checked: CheckedBox, file: str) -> list[Problem]:
    text = tr("this differs from the standard value, but has no effect until the # is gone.")
    return [Problem(_key(key), text, file, line) for key, line in checked.forgotten]


def summary_sheet(box: Box, file: str) -> Sheet:
    """With totals, which an owner can hold against the piles on the table."""
    board, keys = board_of(box.values), ", ".join(map(_key, box.assumed))
    lines = [
        tr("{file} can be played, with two heroes and with three.", file=file),
        *_with_four(box),
        tr(
            "It has {cards} cards, {tokens} tokens, {locations}, {crossroads} and {spaces} spaces.",
            cards=sum(box[f"cards.{card}"] for card in box.cards),
            tokens=sum(box[f"tokens.{power}"] for power in POWERS),
            locations=counted(len(board.locations), "location", "locations"),
            crossroads=counted(len(board.crossroads), "crossroad", "crossroads"),
            spaces=board.spaces,
        ),
        *(f"{name}: {text}" for name, text in additions_in([box.values])),
        *unplayed_notices([(box, box.heroes)]),
        tr("Still assumed: {keys}.", keys=keys) if keys else tr("No values are assumed."),
    ]
    if box.open_readings:
        names = ", ".join(key.removeprefix("readings.") for key in box.open_readings)
        lines.append(tr("Still open, under [readings]: {names}.", names=names))
    return lines


def _with_four(box: Box) -> list[str]:
    if len(party := box.heroes[:MAX_HEROES]) == len(HEROES):
        return []
    short = [str(located(problem, box)) for problem in count_problems(box, party)]
    return [tr("Warning: {warning}", warning=text) for text in short] or [
        tr("It can also be played with four.")
    ]


def warning_for(contradiction: Contradiction, box: Box) -> Problem:
    key, what, found, stated = contradiction
    shown = counted(found, *_COUNTED[what]) if what in _COUNTED else toml_value(found, word)
    message = tr(_CONTRADICTIONS[what], found=shown, stated=toml_value(stated, word))
    return located(Problem(_key(key), message, related=(key,)), box)


def _key(key: str) -> str:
    return ".".join(map(word, key.split(".")))
