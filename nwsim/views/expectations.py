"""An experiment's expectations in words: the outcome, and each one that does not hold."""

from collections import Counter
from collections.abc import Sequence

from nwsim.errors import Option
from nwsim.language import msg, number, plural, tr
from nwsim.studies.expectations import FAILS, HOLDS, UNDECIDED, WIN_RATE, Expectation
from nwsim.studies.summary import RowFigures
from nwsim.views.experience import pace_note
from nwsim.views.rows import short_names
from nwsim.views.wording import percent

_MEASURES = {
    WIN_RATE: msg("the win rate"),
    "minutes": msg("the median of the minutes"),
    "fights": msg("the median of the fights"),
    "dead_spell": msg("the median dead spell"),
    "quiet_spell": msg("the median quiet spell"),
}
_VERDICTS = {
    FAILS: msg("Fails for {name}: {measure} is {value}, clearly outside {low} to {high}."),
    UNDECIDED: msg(
        "Undecided for {name}: {measure} is {value}, and the band is {low} to {high}. "
        "Allow more {games}."
    ),
}


def verdict_sentences(found: Sequence[Expectation], rows: Sequence[RowFigures]) -> list[str]:
    counts, names = Counter(each.verdict for each in found), short_names(rows)
    if counts[HOLDS] == len(found):
        outcome = plural(len(found), "The expectation holds.", "All {count} expectations hold.")
        outcome = outcome.format(count=len(found))
    else:
        outcome = tr(
            "Expectations that hold: {holds}. That fail: {fails}. Undecided: {undecided}.",
            **{verdict: counts[verdict] for verdict in (HOLDS, FAILS, UNDECIDED)},
        )
    others = [
        _sentence(each, names[each.row])
        for kind in _VERDICTS
        for each in found
        if each.verdict == kind
    ]
    paces = [rows[each.row].pace for each in found if each.measure == "minutes"]
    return [outcome, *others, *([pace_note(paces)] if paces else [])]


def _sentence(found: Expectation, name: str) -> str:
    if found.measure == WIN_RATE:
        value = percent(found.value)
        low, high = (f"{number(100 * end, 'g')}%" for end in (found.low, found.high))
    else:
        value, low, high = (number(n, "g") for n in (round(found.value, 2), found.low, found.high))
    return tr(
        _VERDICTS[found.verdict],
        name=name,
        measure=tr(_MEASURES[found.measure]),
        value=value,
        low=low,
        high=high,
        games=Option("games"),
    )
