"""Saying what is guessed: in one line under every figure, and in full."""

from collections.abc import Mapping, Sequence

from nwsim.box.contents import STANDARD, Box
from nwsim.errors import Option
from nwsim.language import counted, listing, msg, tr
from nwsim.views.names import key_name
from nwsim.views.readings import reading_in_words
from nwsim.views.wording import card_text, hero_text, sentence

_PLAIN_NAMES = {
    "board": msg("the board"),
    "rules.step_die": msg("the step die"),
    "rules.max_lives": msg("the most lives"),
}


def assumed_line(keys: Sequence[str], open_readings: Sequence[str], box: str) -> str:
    """It fits 80 columns."""
    guesses = [counted(len(keys), "value", "values")] if keys else []
    guesses += [counted(len(open_readings), "reading", "readings")] if open_readings else []
    if not guesses:
        return _nothing_assumed()
    return tr(
        "Assumed, not from the rulebook: {guesses}. See {command}.",
        guesses=", ".join(guesses),
        command="nwsim box show" + ("" if box == STANDARD else f" {tr('FILE')}"),
    )


def assumed_line_for(box: Box) -> str:
    return assumed_line(box.assumed, box.open_readings, box.name)


def assumed_in_full(keys: Sequence[str], open_readings: Sequence[str]) -> str:
    sentences = []
    if keys:
        sentences.append(tr("Assumed, not from the rulebook: {values}.", values=_grouped(keys)))
    if open_readings:
        count = counted(len(open_readings), "rule", "rules")
        sentences.append(tr("The rulebook leaves open how to read {count}.", count=count))
    if not sentences:
        return _nothing_assumed()
    return " ".join([*sentences, tr("Enter your own with {box} FILE.", box=Option("box"))])


def readings_played(keys: Sequence[str], boxes: Sequence[Mapping[str, object]]) -> list[str]:
    """A sentence for each of these readings, the way that the boxes with these values play it."""
    sentences = []
    for key in keys:
        first, *other = dict.fromkeys(reading_in_words(key, bool(box[key])) for box in boxes)
        instead = [tr("In some rows instead: {rule}.", rule=rule) for rule in other]
        sentences.append(" ".join([sentence(first), *instead]))
    return sentences


def _nothing_assumed() -> str:
    return tr("No values are assumed: the box file gives all that the rulebook leaves open.")


def _grouped(keys: Sequence[str]) -> str:
    groups: dict[str, list[str]] = {}
    for key in keys:
        table, _, rest = key.partition(".")
        if table in ("cards", "tokens") and rest:
            groups.setdefault(tr("cards") if table == "cards" else tr("tokens"), []).append(
                card_text(rest)
            )
        elif table == "heroes" and rest.endswith(".dice"):
            groups.setdefault(tr("power dice"), []).append(hero_text(rest.removesuffix(".dice")))
        else:
            groups[tr(_PLAIN_NAMES[key]) if key in _PLAIN_NAMES else key_name(key)] = []
    return listing(f"{name} ({', '.join(each)})" if each else name for name, each in groups.items())
