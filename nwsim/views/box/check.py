"""The check of a box file, in English or Dutch. The problems themselves are in English."""

from nwsim.box.board import board_of
from nwsim.box.checking import CheckedBox
from nwsim.box.components import CARDS, POWERS
from nwsim.box.contents import Box, located
from nwsim.box.problems import Problem
from nwsim.box.rulebook import Contradiction
from nwsim.views.box.listing import toml_value, word
from nwsim.views.sheet import Sheet

_WORDS = {
    "en": {
        "error": "Error",
        "warning": "Warning",
        "value": "is {found}, but the rulebook has {stated}.",
        "tokens": "{found} tokens in all, but the rulebook's set-up takes {stated}.",
        "locations": "{found} locations, but the rulebook has {stated}.",
        "crossroads": "{found} crossroads, but the rulebook has {stated}.",
        "dice": "the rulebook gives a hero {stated} dice, not {found}.",
        "own power": "no face shows this hero's own power, but by the rulebook one does.",
        "other powers": "a face shows another hero's own power, but by the rulebook none does.",
        "forgotten": "this differs from the standard value, but has no effect until the # is gone.",
        "refused": "This box cannot be played yet. Problems: {problems}.",
        "playable": "{file} can be played, with two heroes and with three.",
        "totals": "It has {cards} cards, {tokens} tokens, {locations} locations, "
        "{crossroads} crossroads and {spaces} spaces.",
        "assumed": "Still assumed: {keys}.",
        "complete": "No values are assumed.",
    },
    "nl": {
        "error": "Fout",
        "warning": "Let op",
        "value": "is {found}, maar volgens de spelregels {stated}.",
        "tokens": "samen {found} krachtkaartjes, maar volgens de spelregels zijn het er {stated}.",
        "locations": "{found} locaties, maar volgens de spelregels zijn het er {stated}.",
        "crossroads": "{found} kruispunten, maar volgens de spelregels zijn het er {stated}.",
        "dice": "volgens de spelregels heeft een held {stated} krachtstenen, niet {found}.",
        "own power": "de eigen kracht van deze held ontbreekt, anders dan in de spelregels.",
        "other powers": "hier staat de kracht van een andere held, anders dan in de spelregels.",
        "forgotten": "dit wijkt af van de standaardwaarde, maar telt pas als je het # weghaalt.",
        "refused": "Met deze doos kan nog niet gespeeld worden. Fouten: {problems}.",
        "playable": "{file} is speelbaar, met twee helden en met drie.",
        "totals": "De doos heeft {cards} kanskaarten, {tokens} krachtkaartjes, "
        "{locations} locaties, {crossroads} kruispunten en {spaces} vakjes.",
        "assumed": "Nog geschat: {keys}.",
        "complete": "Er is niets meer geschat.",
    },
}


def findings_sheet(checked: CheckedBox, file: str, language: str) -> Sheet:
    words = _WORDS[language]
    warnings = [
        *(_warning(each, checked.box, language) for each in checked.contradictions),
        *(Problem(_key(k, language), words["forgotten"], file, n) for k, n in checked.forgotten),
    ]
    warnings.sort(key=lambda warning: warning.line)
    lines = [f"{words['error']}: {problem}" for problem in checked.problems]
    lines += [f"{words['warning']}: {warning}" for warning in warnings]
    if checked.problems:
        lines.append(words["refused"].format(problems=len(checked.problems)))
    return lines


def summary_sheet(box: Box, file: str, language: str) -> Sheet:
    """With totals, which an owner can hold against the piles on the table."""
    words = _WORDS[language]
    keys = ", ".join(_key(key, language) for key in box.assumed)
    board = board_of(box.values)
    totals = words["totals"].format(
        cards=sum(box[f"cards.{card}"] for card in CARDS),
        tokens=sum(box[f"tokens.{power}"] for power in POWERS),
        locations=len(board.locations),
        crossroads=len(board.crossroads),
        spaces=board.spaces,
    )
    return [
        words["playable"].format(file=file),
        totals,
        words["assumed"].format(keys=keys) if keys else words["complete"],
    ]


def _warning(contradiction: Contradiction, box: Box, language: str) -> Problem:
    key, what, found, stated = contradiction
    message = _WORDS[language][what].format(
        found=toml_value(found, language), stated=toml_value(stated, language)
    )
    return located(Problem(_key(key, language), message, related=(key,)), box)


def _key(key: str, language: str) -> str:
    return ".".join(word(part, language) for part in key.split("."))
