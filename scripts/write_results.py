"""Takes every measurement, and rewrites results/ and the README's headline figures.

    python scripts/write_results.py [--keep DIR]

It takes about an hour on one core. With --keep, a measurement is kept in DIR and not taken again.
"""

import argparse
import csv
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path

from advice_page import advice_page  # it imports `measurements`, which puts training/ on the path
from crossroads import crossroads_chart
from expert_page import calibration_chart, expert_page, findings_table, unlike_table
from findings_page import SECTIONS, findings_page
from measurements import EXPERIMENTS, MEASUREMENTS, experiment, measured
from pages import Record, rate, table
from people_page import dial_table, people_charts, people_page
from second_edition import second_edition_page

RESULTS = Path(__file__).parents[1] / "results"
PAGES = {
    "README": findings_page,
    "people": people_page,
    "expert": expert_page,
    "advice": advice_page,
    "second_edition": second_edition_page,
}
TABLES = {"dial": dial_table, "expert_findings": findings_table, "expert_unlike": unlike_table}
DOTS_AN_INCH = 130
HEADLINE = re.compile(r"(<!-- headline -->\n).*(<!-- /headline -->)", re.DOTALL)


def headline(data: Mapping[str, Record]) -> str:
    cells: dict[str, list[str]] = {}
    high = [row for row in data["effort"]["results"] if row["policy"] != "expert"]
    for row in data["ladder"]["results"] + high:
        cells.setdefault(row["policy"], []).append(rate(row))
    rows = [(f"`{policy}`", *rates) for policy, rates in cells.items()]
    return table(("how the team plays", "2 players win", "3 players win"), rows)


def write(folder: Path) -> None:
    data = {name: measured(name, folder) for name in MEASUREMENTS}
    for name in sorted(path.stem for path in EXPERIMENTS.glob("*.toml")):
        results = experiment(name, folder)
        data[name] = results.as_json()
        summary = (folder / name / "summary.csv").read_text(encoding="utf-8-sig")
        (RESULTS / f"{name}.csv").write_text(summary, encoding="utf-8")
        if name in SECTIONS:
            results.plot().savefig(RESULTS / f"{name}.png", dpi=DOTS_AN_INCH)
    calibration_chart(data["forecasts"]).savefig(RESULTS / "forecasts.png", dpi=DOTS_AN_INCH)
    crossroads_chart(data["crossroads"]).savefig(RESULTS / "crossroads.png", dpi=DOTS_AN_INCH)
    for name, chart in people_charts(data).items():
        chart.savefig(RESULTS / f"{name}.png", dpi=DOTS_AN_INCH)
    for name, make in TABLES.items():
        headings, rows = make(data)
        with (RESULTS / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([headings, *rows])
    for name, page in PAGES.items():
        (RESULTS / f"{name}.md").write_text(page(data), encoding="utf-8")
    readme = RESULTS.parent / "README.md"
    text = readme.read_text(encoding="utf-8")
    text = HEADLINE.sub(lambda found: found[1] + headline(data) + found[2], text)
    readme.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--keep", type=Path)
    with tempfile.TemporaryDirectory() as scratch:
        folder = parser.parse_args().keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        write(folder)


if __name__ == "__main__":
    main()
