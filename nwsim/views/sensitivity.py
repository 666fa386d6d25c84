"""What each small change is worth, and what survives the guesses."""

import numpy as np

from nwsim.analyses.robustness import NEARLY_ALL
from nwsim.errors import Option
from nwsim.views.comparison import contexts, sides
from nwsim.views.labels import Record, base_rows, short_names
from nwsim.views.sheet import Footnote, Sheet, Table
from nwsim.views.sweep import impossible_lines
from nwsim.views.win_rates import win_rate_table
from nwsim.views.wording import listing, points_with_interval

_COMPONENTS = {
    "tokens": "the split of the tokens",
    "power dice": "the faces of the power dice",
    "rules.step_die": "the faces of the step die",
    "rules.max_lives": "the most lives that a hero can have",
    "board.roads": "the lengths of the roads",
}


def piece_name(key: str) -> str:
    table, _, name = key.partition(".")
    return {"cards": f"{name} card", "tokens": f"{name} token", "rules": "life"}.get(table, name)


def change_name(document: Record, key: str) -> str:
    """A piece, or a reading with the side that it was flipped to."""
    if not key.startswith("readings."):
        return piece_name(key)
    sides = {each["set"][key] for each in document["sensitivities"] if each["key"] == key}
    return f"{piece_name(key)} {'flipped' if len(sides) > 1 else 'on' if True in sides else 'off'}"


def component_name(key: str) -> str:
    return _COMPONENTS.get(key, f"the number of {piece_name(key)}s")


def by_weight(document: Record) -> list[str]:
    """The keys, from the one that moves the win rate most."""
    weights: dict[str, float] = {}
    for each in document["sensitivities"]:
        weights[each["key"]] = max(weights.get(each["key"], 0.0), abs(each["difference"]))
    return sorted(weights, key=lambda key: -weights[key])


def of_base(document: Record, number: int) -> dict[tuple[str, str], Record]:
    found = (each for each in document["sensitivities"] if each["baseline_row"] == number)
    return {(each["key"], each["change"]): each for each in found}


def sensitivity_sheet(document: Record) -> Sheet:
    rows = base_rows(document)
    pieces: dict[str, dict[str, str]] = {}
    readings: dict[str, dict[str, str]] = {}
    for number, name in enumerate(short_names(rows)):
        found = of_base(document, number)
        for key in by_weight(document):
            if key.startswith("readings."):
                line = readings.setdefault(key, {"reading": change_name(document, key)})
                line[name] = _worth(found.get((key, "flipped")))
                continue
            line = pieces.setdefault(key, {"piece": piece_name(key)})
            line[f"{name} +1"] = _worth(found.get((key, "more")))
            line[f"{name} -1"] = _worth(found.get((key, "fewer")))
    return [
        *win_rate_table(document, rows),
        "The worth of each change in points of win rate, with its own 95% interval:",
        Table([*pieces.values()], 1),
        Table([*readings.values()], 1),
        *impossible_lines(document),
        Footnote("A token is swapped with a common one, and max_lives moves with lives."),
    ]


def _worth(found: Record | None) -> str:
    if found is None:
        return "-"
    return f"{100 * found['difference']:+.1f} ±{50 * (found['ci_high'] - found['ci_low']):.1f}"


def sensitivity_findings(document: Record) -> list[str]:
    sentences = []
    for number, name in enumerate(short_names(base_rows(document))):
        ranked = sorted(
            of_base(document, number).values(), key=lambda each: -abs(each["difference"])
        )
        for kind, is_reading in (("piece", False), ("reading", True)):
            top = next(each for each in ranked if (each["change"] == "flipped") == is_reading)
            what = change_name(document, top["key"])
            change = what if is_reading else f"one {what} {top['change']}"
            sentences.append(
                f"{name}: the {kind} that matters most is {change}, {points_with_interval(top)}."
            )
    return sentences


def claim_text(document: Record, conclusion: Record) -> str:
    by = conclusion["by"]
    winner, loser = sides(document, conclusion, by)
    verb = {"policy": "beats", "variant": "is easier than", "players": "win more often than"}[by]
    return f"{contexts(document, by)[conclusion['row']]}: {winner} {verb} {loser}"


def robustness_findings(document: Record) -> list[str]:
    rates, count = np.array([box["win_rates"] for box in document["boxes"]]), len(document["boxes"])
    sentences = [
        f"These are too few boxes to say which guess matters most: give more {Option('boxes')}."
    ]
    if ranked := [component_name(each["component"]) for each in document["components"][:3]]:
        sentences = [
            f"Check {ranked[0]} first" + (f", then {listing(ranked[1:])}." if ranked[1:] else ".")
        ]
    for name, (low, high) in zip(
        short_names(document["results"]), np.quantile(rates, [0.05, 0.95], axis=0).T, strict=True
    ):
        sentences.append(
            f"{name}: of {count} plausible boxes, the middle 90% give {low:.0%} to {high:.0%}."
        )
    for each in sorted(document["conclusions"], key=lambda each: -each["share"]):
        status = "Holds" if each["holds"] else "Depends on the box"
        sentences.append(f"{status} ({each['share']:.0%} of boxes). {claim_text(document, each)}.")
    return sentences


def robustness_sheet(document: Record) -> Sheet:
    components = [
        {
            "guess": component_name(each["component"]),
            "points of win rate": f"±{100 * each['spread']:.1f}",
        }
        for each in document["components"]
    ]
    return [
        *win_rate_table(document, document["results"]),
        *robustness_findings(document),
        *([Table(components, 1)] if components else []),
        Footnote(
            f"A conclusion holds if it does on {NEARLY_ALL:.0%} of the boxes. "
            "What counts as a plausible box is itself a guess."
        ),
    ]
