"""Saying what is guessed: in one line under every figure, and in full."""

from collections.abc import Sequence

from nwsim.box.contents import STANDARD, Box
from nwsim.box.spelling import word
from nwsim.errors import Option
from nwsim.language import counted, listing, msg, tr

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
        names = listing(key.removeprefix("readings.") for key in open_readings)
        sentences.append(tr("These readings of the rules are open: {names}.", names=names))
    if not sentences:
        return _nothing_assumed()
    return " ".join([*sentences, tr("Enter your own with {box} FILE.", box=Option("box"))])


def _nothing_assumed() -> str:
    return tr("No values are assumed: the box file gives all that the rulebook leaves open.")


def _grouped(keys: Sequence[str]) -> str:
    groups: dict[str, list[str]] = {}
    for key in keys:
        table, _, rest = key.partition(".")
        if table in ("cards", "tokens") and rest:
            groups.setdefault(tr("cards") if table == "cards" else tr("tokens"), []).append(
                word(rest)
            )
        elif table == "heroes" and rest.endswith(".dice"):
            groups.setdefault(tr("power dice"), []).append(rest.removesuffix(".dice"))
        else:
            groups[tr(_PLAIN_NAMES[key]) if key in _PLAIN_NAMES else key] = []
    return listing(f"{name} ({', '.join(each)})" if each else name for name, each in groups.items())
