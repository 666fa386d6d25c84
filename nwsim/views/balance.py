"""The proposals of `balance`."""

from collections.abc import Sequence

from nwsim.views.house_rules import house_rules
from nwsim.views.labels import Record, party_text
from nwsim.views.sheet import Footnote, Sheet, Table
from nwsim.views.sweep import impossible_lines
from nwsim.views.wording import LANGUAGES, listing, percent, points, span

PROPOSALS_SHOWN = 3

# Each in English and in Dutch.
_SENTENCES = {
    "before": (
        "Assuming {policy} play, {start} gives {rates}.",
        "Met de speelstijl {policy} wint {start} nu {rates}.",
    ),
    "target": (
        "a win rate of {target:g}%, to within {tolerance}",
        "{target:g}% winst, op {gap:g} procentpunt na",
    ),
    "equal": (
        "equal win rates, to within {tolerance}",
        "gelijke winstkansen, op {gap:g} procentpunt na",
    ),
    "proposal": ("{rules}. That gives {rates}.", "{rules}. Dan win je {rates}."),
    "reached": ("To reach {goal}: {proposal}", "Voor {goal}: {proposal}"),
    "unsure": (
        "Too few games to tell if {goal}, is reached: give more --games. The nearest: {proposal}",
        "Te weinig spellen om te zien of {goal}, lukt: geef meer --games. "
        "Het dichtstbij: {proposal}",
    ),
    "not for all": (
        "The target, {goal}, is out of reach for all player counts at once; give --players to "
        "balance one. The nearest: {proposal}",
        "Het doel, {goal}, lukt niet voor twee en drie spelers tegelijk; kies één aantal met "
        "--players. Het dichtstbij: {proposal}",
    ),
    "not equal": (
        "The target, {goal}, is out of reach. The nearest: {proposal} Extra blanks may do it: "
        "--vary monsters.blanks_per_absent_hero=0..12.",
        "Het doel, {goal}, is onbereikbaar. Het dichtstbij: {proposal} Extra blanco monsterkaarten "
        "kunnen helpen: --vary monsters.blanks_per_absent_hero=0..12.",
    ),
    "not reached": (
        "The target, {goal}, is out of reach of what was tried. The nearest: {proposal}",
        "Het doel, {goal}, is met deze aanpassingen onbereikbaar. Het dichtstbij: {proposal}",
    ),
}


def proposal_text(candidate: Record, language: str = "en") -> str:
    return house_rules(candidate["set"], candidate["was"], language)


def _rates(rows: Sequence[Record], language: str) -> str:
    if language == "nl":
        return " en ".join(
            f"{percent(row['win_rate'])} met {row['players']} speler{'s' * (row['players'] > 1)}"
            for row in rows
        )
    return listing(f"{percent(row['win_rate'])} with {party_text(row, rows)}" for row in rows)


def _outcome(document: Record) -> str:
    best, target = document["candidates"][0], document["target"]
    if document["reached"] or document["too_close_to_tell"]:
        return "reached" if document["reached"] else "unsure"
    if target is None:
        return "not equal"
    return "not for all" if abs(best["win_rate"] - target) <= best["miss"] / 2 else "not reached"


def balance_findings(document: Record, language: str = "en") -> list[str]:
    def say(sentence: str, **parts: object) -> str:
        return _SENTENCES[sentence][LANGUAGES.index(language)].format(**parts)

    best, before, target = document["candidates"][0], document["unchanged"], document["target"]
    goal = say(
        "equal" if target is None else "target",
        target=100 * (target or 0),
        tolerance=points(document["tolerance"]),
        gap=100 * document["tolerance"],
    )
    proposal = say(
        "proposal", rules=proposal_text(best, language), rates=_rates(best["results"], language)
    )
    return [
        say(
            "before",
            policy=document["policy"],
            start=before[0]["variant"],
            rates=_rates(before, language),
        ),
        say(_outcome(document), goal=goal, proposal=proposal),
        *impossible_lines(document),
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
    method = f"Of {tried} candidates, the best played {games:,} fresh games a row."
    return [*sheet, Footnote(method)]
