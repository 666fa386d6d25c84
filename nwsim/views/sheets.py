"""For any results: the sheet that shows them, and the findings that sum them up."""

from nwsim.views import balance, comparison, sensitivity, sweep
from nwsim.views.details import details_sheet
from nwsim.views.labels import Record, analysis_of, base_rows, short_names
from nwsim.views.sheet import Footnote, Sheet
from nwsim.views.win_rates import win_rate_table
from nwsim.views.wording import assumed_line, listing, percent, span

MOST_ROWS_IN_WORDS = 12
MOST_EQUAL_GROUPS = 4
MOST_ROWS_SO_FAR = 100  # laying out thousands takes longer than Ctrl-C may


def sheet_for(document: Record, language: str = "en") -> Sheet:
    return [
        *([document["question"], ""] if document.get("question") else []),
        *(_so_far(document) if document.get("unfinished") else main_sheet(document, language)),
        *(details_sheet(document) if "details" in document else []),
        *map(Footnote, equal_rows_notes(document)),
        Footnote(f"Seed {document['seed']}."),
        Footnote(assumed_line(document["assumed"])),
    ]


def _so_far(document: Record) -> Sheet:
    rows = document["results"]
    table = main_sheet({**document, "results": rows[:MOST_ROWS_SO_FAR]})
    more = Footnote(f"These are the first {MOST_ROWS_SO_FAR} of {len(rows):,} rows.")
    return [unfinished_line(document), "", *table, *[more] * (len(rows) > MOST_ROWS_SO_FAR)]


def unfinished_line(document: Record) -> str:
    if not (games := sum(row["games"] for row in document["results"])):
        return "Unfinished: there are no games to show yet."
    return f"Unfinished: these are the figures of {games:,} game{'s' * (games > 1)} so far."


def main_sheet(document: Record, language: str = "en") -> Sheet:
    match analysis_of(document):
        case "compare":
            return comparison.comparison_sheet(document)
        case "tune":
            return [*comparison.comparison_sheet(document), "", comparison.tuning_advice(document)]
        case "sweep":
            return sweep.sweep_sheet(document)
        case "balance":
            return balance.balance_sheet(document, language)
        case "sensitivity":
            return sensitivity.sensitivity_sheet(document)
        case "assumed":
            return sensitivity.robustness_sheet(document)
    return win_rate_table(document, document["results"]) if document["results"] else []


def findings(document: Record) -> list[str]:
    match analysis_of(document):
        case "compare" | "tune":
            return _win_rate_findings(document) + comparison.verdicts(document)
        case "sweep":
            return sweep.sweep_findings(document)
        case "balance":
            return balance.balance_findings(document)
        case "sensitivity":
            return _win_rate_findings(document) + sensitivity.sensitivity_findings(document)
        case "assumed":
            return sensitivity.robustness_findings(document)
    return _win_rate_findings(document)


def _win_rate_findings(document: Record) -> list[str]:
    rows = base_rows(document)
    named = list(zip(short_names(rows), rows, strict=True))
    if len(rows) > MOST_ROWS_IN_WORDS:
        low, high = (pick(named, key=lambda pair: pair[1]["win_rate"]) for pick in (min, max))
        named = [
            (f"The lowest of {len(rows)} rows, {low[0]}", low[1]),
            (f"The highest, {high[0]}", high[1]),
        ]
    return [
        f"{name}: the team wins {percent(row['win_rate'])} of its games "
        f"({span(row['ci_low'], row['ci_high'])})."
        for name, row in named
    ]


def equal_rows_notes(document: Record) -> list[str]:
    rows = base_rows(document)
    names = short_names(rows)
    groups = [[n for n in group if n < len(rows)] for group in document["equal_rows"]]
    notes: dict[str, None] = {}
    for group in (group for group in groups if len(group) > 1):
        members = [rows[number] for number in group]
        if {1, 3} <= {row["players"] for row in members}:
            notes["One player and three are equal by construction: one plays all three heroes."] = (
                None
            )
        if len({tuple(row["heroes"]) for row in members}) > 1:
            assumed = any(key.endswith(".dice") for key in document["assumed"])
            dice = "the assumed dice" if assumed else "these dice"
            notes[f"The heroes are equal by construction: on {dice} they differ only in name."] = (
                None
            )
        if len({(row["variant"], str(row["set"])) for row in members}) > 1:
            notes[f"Equal by construction: {listing(f'[{names[n]}]' for n in group)}."] = None
    return list(notes)[:MOST_EQUAL_GROUPS]
