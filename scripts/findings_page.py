"""README.md: a section for each experiment."""

from collections.abc import Mapping

from crossroads import crossroads_section
from pages import Record, answer_in, rate

from nwsim.views.assumptions import assumed_in_full

SECTIONS = (
    *("ladder", "effort", "rollouts", "players", "presets", "house_rules"),
    *("readings", "roles", "pieces", "guesses"),
)
MOST_FINDINGS = 6


def findings_page(data: Mapping[str, Record]) -> str:
    opening = (
        "# Findings\n\n`python scripts/write_results.py` writes this folder from the files in "
        "[`experiments/`](../experiments). Ranges are 95% intervals. There are four more pages: "
        "[what a game is like](people.md), [how good `expert` is, and which findings hold for it](expert.md), "
        "[advice for the table](advice.md), and [a second edition](second_edition.md).\n"
    )
    sections = (section(name, data[name]) for name in SECTIONS)
    crossroads = crossroads_section(data["crossroads"], data["made_for_tiles"])
    return "\n".join([opening, caveat(data["ladder"]), *sections, crossroads])


def caveat(document: Record) -> str:
    return (
        "**These are findings about the standard box, not about the game in the shop.** "
        f"{assumed_in_full(document['assumed'], document.get('open_readings', ()))}\n"
    )


def chief_findings(document: Record) -> list[str]:
    """The chart has them all; the page gives the largest for each thing compared."""
    answer = answer_in(document)
    sentences = answer.findings()
    if pairs := document.get("differences"):
        verdicts = zip(pairs, sentences[-len(pairs) :], strict=True)
        by, largest = document["by"], {}
        for pair, text in sorted(verdicts, key=lambda each: -abs(each[0]["difference"])):
            if pair["difference"]:
                largest.setdefault(pair["policy" if by == "players" else by], text)
        sentences = list(largest.values()) if len(pairs) > 2 else sentences[-len(pairs) :]
    elif document["analysis"] == "run":
        named = list(zip(answer.row_names(), document["results"], strict=True))
        ends = {"Lowest": min, "Highest": max}
        sentences = [
            f"{end}: {name}, at {rate(row)}."
            for end, pick in ends.items()
            for name, row in [pick(named, key=lambda pair: pair[1]["win_rate"])]
        ]
    elif conclusions := document.get("conclusions"):
        holding = sum(each["holds"] for each in conclusions)
        doubtful = [text for text in sentences if text.startswith("Depends")]
        count = f"{holding} of {len(conclusions)} conclusions hold on 9 in 10 plausible boxes."
        sentences = [*sentences[:2], count, *reversed(doubtful)]
    sentences = [text.removesuffix(" Allow more --games.") for text in sentences]
    return sentences[:MOST_FINDINGS] + answer.equal_rows_notes()[:2]


def section(name: str, document: Record) -> str:
    policies = {row["policy"] for row in document["results"]}
    played_by = f"Played by `{policies.pop()}`. " if len(policies) == 1 else ""
    return "\n".join(
        [
            f"## {document['question']}\n",
            *(f"- {each}".replace("experiments/../", "") for each in chief_findings(document)),
            f"\n![{document['question']}]({name}.png)\n",
            f"{played_by}[The experiment](../experiments/{name}.toml), at "
            f"{document['results'][0]['games']:,} games a row, and [its summary]({name}.csv).\n",
        ]
    )
