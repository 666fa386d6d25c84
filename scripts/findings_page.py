"""README.md: a section for each experiment."""

from collections.abc import Mapping

from crossroads import crossroads_section
from pages import Record, answer_in, caveat

SECTIONS = (
    *("ladder", "effort", "rollouts", "players", "presets", "house_rules"),
    *("readings", "roles", "pieces", "guesses"),
)
MOST_FINDINGS = 8


def findings_page(data: Mapping[str, Record]) -> str:
    opening = (
        "# Findings\n\n`python scripts/write_results.py` writes this folder from the files in "
        "[`experiments/`](../experiments). Ranges are 95% intervals. There are three more pages: "
        "[what a game is like](people.md), [how good `expert` is, and which findings hold for it](expert.md), and "
        "[advice for the table](advice.md).\n"
    )
    sections = (section(name, data[name]) for name in SECTIONS)
    return "\n".join(
        [opening, caveat(data["ladder"]), *sections, crossroads_section(data["crossroads"])]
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
        rates = [row["win_rate"] for row in document["results"]]
        ranked = [text for _, text in sorted(zip(rates, sentences, strict=True))]
        sentences = [f"Lowest: {ranked[0]}", f"Highest: {ranked[-1]}"]
    elif conclusions := document.get("conclusions"):
        holding = sum(each["holds"] for each in conclusions)
        doubtful = [text for text in sentences if text.startswith("Depends")]
        count = f"{holding} of {len(conclusions)} conclusions hold on 9 in 10 plausible boxes."
        sentences = [*sentences[:2], count, *reversed(doubtful)]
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
