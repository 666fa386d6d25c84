"""The proposals of `balance`."""

from collections.abc import Sequence

from nwsim.views.house_rules import house_rules
from nwsim.views.labels import Record, party_text
from nwsim.views.sheet import Footnote, Sheet, Table
from nwsim.views.wording import listing, percent, span

PROPOSALS_SHOWN = 3
GAP_ADVICE = (
    "To balance each count on its own, give --players.",
    "Extra blanks for two players may do it: --vary monsters.blanks_per_absent_hero=0..12.",
)


def proposal_text(candidate: Record, language: str = "en") -> str:
    return house_rules(candidate["set"], candidate["was"], language)


def _rates(rows: Sequence[Record]) -> str:
    return listing(f"{percent(row['win_rate'])} with {party_text(row)}" for row in rows)


def balance_findings(document: Record, language: str = "en") -> list[str]:
    best, target, tried = document["candidates"][0], document["target"], document["tried"]
    goal = "equal win rates" if target is None else f"a win rate of {100 * target:g}%"
    within = (
        f"to within {100 * document['tolerance']:g} point{'s' * (document['tolerance'] != 0.01)}"
    )
    start = document["unchanged"][0]["variant"]
    proposal = f"{proposal_text(best, language)}. That gives {_rates(best['results'])}."
    if document["reached"]:
        outcome = f"To reach {goal}, {within}: {proposal}"
    elif target is None or abs(best["win_rate"] - target) <= best["miss"] / 2:
        outcome = (
            f"The target, {goal} {within}, is out of reach for all player counts at once. "
            f"The nearest: {proposal} {GAP_ADVICE[target is None]}"
        )
    else:
        outcome = (
            f"The target, {goal} {within}, is out of reach: the {tried['candidates']} candidates "
            f"won about {tried['lowest']:.0%} to {tried['highest']:.0%}. The nearest: {proposal}"
        )
    return [
        f"Assuming {document['policy']} play, {start} gives {_rates(document['unchanged'])}.",
        outcome,
    ]


def balance_sheet(document: Record, language: str = "en") -> Sheet:
    sheet: list[Table | Footnote | str] = [*balance_findings(document, language), ""]
    for number, candidate in enumerate(document["candidates"][:PROPOSALS_SHOWN], 1):
        lines: dict[str, dict[str, str]] = {}
        for row in (*candidate["results"], *candidate["other_policies"]):
            rate = percent(row["win_rate"])
            if row["policy"] == document["policy"]:
                rate += f" ({span(row['ci_low'], row['ci_high'])})"
            line = lines.setdefault(row["policy"], {"policy": row["policy"]})
            line[party_text(row)] = f"{rate}, {row['mean_turns']:3.0f} turns"
        near = (
            "" if candidate["within_tolerance"] else f" ({100 * candidate['miss']:.1f} points off)"
        )
        sheet += [
            f"{number}. {proposal_text(candidate, language)}{near}",
            Table([*lines.values()], 1),
        ]
    games, tried = document["results"][0]["games"], document["tried"]["candidates"]
    method = f"Of {tried} candidates, these played {games:,} fresh games a row."
    return [*sheet, Footnote(method)]
