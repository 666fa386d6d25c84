"""The report: one page that needs nothing but itself."""

import base64
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from nwsim.errors import writing
from nwsim.studies.results import Results
from nwsim.user_files import save
from nwsim.views.charts import charts_for
from nwsim.views.charts.course import Featured, featured
from nwsim.views.charts.style import save_chart
from nwsim.views.comparison import games_to_watch
from nwsim.views.details import CLOSE_WIN, course_sentence
from nwsim.views.labels import Record, shared_text
from nwsim.views.notebook import as_html
from nwsim.views.sheets import equal_rows_notes, findings, main_sheet, unfinished_line
from nwsim.views.wording import assumed_line, printable, replay_command, value_text

MOST_FINDINGS = 40
MOST_GAMES_TO_WATCH = 4


def write_report(results: Results, manifest: Record, folder: Path) -> Path:
    document, details = results._document, results._details
    shown = featured(document, details)
    sentences = findings(document)
    page = _TEMPLATES.get_template("report.html").render(
        document=document,
        unfinished=unfinished_line(document) if results.unfinished else "",
        shared=shared_text(document["results"], ["variant"]),
        findings=sentences[:MOST_FINDINGS],
        more_findings=len(sentences) - MOST_FINDINGS,
        equal_rows=equal_rows_notes(document),
        courses=[f"{name}: {course_sentence(row, detail)}" for name, row, detail in shown[:2]],
        close_win=CLOSE_WIN,
        featured=len(shown),
        charts=[_saved(results, name, folder / "charts") for name in charts_for(document, details)],
        tables=as_html(main_sheet(document)),
        assumed_line=assumed_line(document["assumed"]),
        assumed={
            k: "all of it" if v is None else value_text(v) for k, v in manifest["assumed"].items()
        },
        replays=_replays(document, shown),
        manifest=manifest,
    )
    save(folder / "report.html", page.encode())
    return folder / "report.html"


_TEMPLATES = Environment(
    loader=PackageLoader("nwsim.views"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=lambda value: printable(value) if type(value) is str else value,
    trim_blocks=True,
    lstrip_blocks=True,
)


def _saved(results: Results, name: str, folder: Path) -> Record:
    chart = results.plot(name)
    with writing(folder):
        folder.mkdir(exist_ok=True)
    for suffix in ("png", "svg"):
        save_chart(chart, folder / f"{name}.{suffix}")
    encoded = base64.b64encode((folder / f"{name}.svg").read_bytes()).decode()
    return {"title": chart.get_suptitle().replace("\n", " "), "svg": encoded}


def _replays(document: Record, shown: list[Featured]) -> dict[str, list[str]]:
    replays = {}
    for name, row, _ in (each for each in shown[:2] if each.row["arguments"]):
        happened = [outcome for outcome, count in row["outcomes"].items() if count]
        replays[f"The first game of each outcome, for {name}:"] = [
            replay_command(document, row, f"--find {outcome} --games {row['games']}")
            for outcome in happened
        ]
    pairs = document.get("differences", [])[:MOST_GAMES_TO_WATCH]
    if commands := [line for pair in pairs for line in games_to_watch(document, pair)]:
        replays["Games that one won and the other lost, each from both sides:"] = commands
    return replays
