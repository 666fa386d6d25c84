"""Runs every experiment, and rewrites this folder and the README's headline figures.

python results/rewrite.py
"""

import re
from pathlib import Path

import nwsim
from nwsim.runs.storage import summary_csv
from nwsim.views.charts.style import save_chart
from nwsim.views.labels import Record
from nwsim.views.sheets import equal_rows_notes, findings
from nwsim.views.wording import assumed_line, percent, span

RESULTS = Path(__file__).parent
ROOT = RESULTS.parent
FIRST = ["ladder", "players", "presets", "house_rules", "readings", "roles", "pieces", "guesses"]
MOST_FINDINGS = 8
HEADLINE = re.compile(r"(<!-- headline -->\n).*(<!-- /headline -->)", re.DOTALL)


def chief_findings(document: Record) -> list[str]:
    """The chart has them all; the page gives the largest for each thing compared."""
    sentences = findings(document)
    if pairs := document.get("differences"):
        verdicts = zip(pairs, sentences[-len(pairs) :], strict=True)
        by, largest = document["by"], {}
        for pair, text in sorted(verdicts, key=lambda each: -abs(each[0]["difference"])):
            if pair["difference"]:
                largest.setdefault(pair["policy" if by == "players" else by], text)
        sentences = list(largest.values())
    elif document["analysis"] == "run":
        rates = [row["win_rate"] for row in document["results"]]
        ranked = [text for _, text in sorted(zip(rates, sentences, strict=True))]
        sentences = [f"Lowest: {ranked[0]}", f"Highest: {ranked[-1]}"]
    elif conclusions := document.get("conclusions"):
        holding = sum(each["holds"] for each in conclusions)
        doubtful = [text for text in sentences if text.startswith("Depends")]
        count = f"{holding} of {len(conclusions)} conclusions hold on 9 in 10 plausible boxes."
        sentences = [*sentences[:2], count, *reversed(doubtful)]
    return sentences[:MOST_FINDINGS] + equal_rows_notes(document)[:2]


def section(name: str, document: Record) -> str:
    policies = {row["policy"] for row in document["results"]}
    played_by = f"Played by `{policies.pop()}`. " if len(policies) == 1 else ""
    return "\n".join(
        [
            f"## {document['question']}\n",
            *(f"- {sentence}" for sentence in chief_findings(document)),
            f"\n![{document['question']}]({name}.png)\n",
            f"{played_by}[The experiment](../experiments/{name}.toml), at "
            f"{document['results'][0]['games']:,} games a row, and [its summary]({name}.csv).\n",
        ]
    )


def headline(ladder: Record) -> str:
    cells: dict[str, list[str]] = {}
    for row in ladder["results"]:
        text = f"{percent(row['win_rate'])} ({span(row['ci_low'], row['ci_high'])})"
        cells.setdefault(row["policy"], []).append(text)
    lines = [f"| `{policy}` | {' | '.join(texts)} |" for policy, texts in cells.items()]
    return "\n".join(
        ["| how the team plays | 2 players win | 3 players win |", "|---|---|---|", *lines, ""]
    )


def main() -> None:
    names = sorted(path.stem for path in (ROOT / "experiments").glob("*.toml"))
    documents = {}
    for name in dict.fromkeys([*FIRST, *names]):
        print(name, flush=True)
        results = nwsim.experiment(ROOT / "experiments" / f"{name}.toml", keep_games=False)
        documents[name] = results.as_json()
        (RESULTS / f"{name}.csv").write_text(summary_csv(documents[name]), encoding="utf-8")
        save_chart(results.plot(), RESULTS / f"{name}.png")

    opening = (
        "# Findings\n\n`python results/rewrite.py` writes this folder from the files in "
        "[`experiments/`](../experiments). Ranges are 95% intervals."
        "\n\n**These are findings about the standard box, not about the "
        f"game in the shop.** {assumed_line(documents['ladder']['assumed'])}\n"
    )
    page = "\n".join([opening, *(section(*pair) for pair in documents.items())])
    (RESULTS / "README.md").write_text(page, encoding="utf-8")
    readme = ROOT / "README.md"
    table = headline(documents["ladder"])
    text = HEADLINE.sub(
        lambda found: found[1] + table + found[2], readme.read_text(encoding="utf-8")
    )
    readme.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
