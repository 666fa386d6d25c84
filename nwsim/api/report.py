"""The report: one page that needs nothing but itself."""

import base64
from pathlib import Path

from nwsim.analyses.answers import Answer
from nwsim.api.results import Results
from nwsim.api.studies import UNFINISHED_NOTICE, open_results
from nwsim.errors import writing
from nwsim.language import chosen_language, counted, speaking, tr
from nwsim.quantities import read_language
from nwsim.studies.files import CHARTS, REPORT, holds_report, read_manifest
from nwsim.studies.requests import PathLike
from nwsim.user_files import PICTURE, REPORT_PAGE, check_output, save, seal_in, set_aside, user_path
from nwsim.views.abilities import additions_in
from nwsim.views.assumptions import assumed_in_full, readings_played
from nwsim.views.charts import save_chart
from nwsim.views.course import CLOSE_WIN, Featured, course_sentence
from nwsim.views.experience import experience_sentence, pace_note
from nwsim.views.glossary import assumed_values, boxes_played, glossary
from nwsim.views.pages import render, tables_html
from nwsim.views.progress import Notices
from nwsim.views.rows import shared_text

MOST_FINDINGS, MOST_NAMED = 40, 12


def report(folder: PathLike, lang: str | None = None) -> Path:
    """Writes `report.html` and the charts into a stored study's folder, and returns the page.

    It is in the study's language, unless `lang` or NWSIM_LANG names one.
    """
    with speaking(read_language(lang)):
        results = open_results(user_path(folder))
        with speaking(chosen_language() or results._answer.language):
            return _report(results, folder)


def _report(results: Results, folder: PathLike) -> Path:
    path = user_path(folder)
    manifest = read_manifest(path)
    answer, details = results._answer, results._details
    charts = answer.charts(details)
    _make_way(path, [f"{name}.{suffix}" for name in charts for suffix in ("png", "svg")])
    if results.unfinished:
        Notices().notice(tr(UNFINISHED_NOTICE, folder=folder))
    shown, sentences = answer.featured(details), answer.findings()
    in_all, named = manifest.get("games_played"), {name for name, _, _ in shown}
    left_out = [name for name in answer.row_names() if name not in named] if shown else []
    in_rows = sum(row.games for row in answer.rows)
    is_plain = all(row.variant == answer.box for row in answer.rows)
    page = render(
        "report.html",
        answer=answer,
        shared=shared_text(answer.rows, ["variant"] if is_plain else []),
        games=counted(
            in_rows if answer.unfinished else in_all or in_rows, "simulated game", "simulated games"
        ),
        are_all_games=answer.unfinished or bool(in_all),
        findings=sentences[:MOST_FINDINGS],
        more_findings=len(sentences) - MOST_FINDINGS,
        courses=_courses(shown),
        left_out=left_out[:MOST_NAMED],
        more_left_out=len(left_out) - MOST_NAMED,
        glossary=glossary(answer.rows, manifest),
        additions=additions_in(boxes_played(manifest)),
        close_win=CLOSE_WIN,
        charts=[_saved(results, name, path / CHARTS) for name in charts],
        tables=tables_html([*answer.tables(), *answer.experience_notes()]),
        assumed_line=assumed_in_full(answer.assumed, answer.open_readings),
        assumed=assumed_values(manifest),
        readings=readings_played(answer.open_readings, boxes_played(manifest)),
        replays=_replays(answer, shown) | answer.games_to_watch(),
        manifest=manifest,
    )
    save(path / REPORT, page.encode(errors="backslashreplace"), REPORT_PAGE)
    return path / REPORT


def _make_way(folder: Path, charts: list[str]) -> None:
    """Raises before anything is written. An older report has no seals that could clear it."""
    page, pictures = folder / REPORT, folder / CHARTS
    with writing(folder):
        if not page.exists() or (holds_report(folder) and not seal_in(page.read_bytes())):
            drawn = [path for name in charts if (path := pictures / name).is_file()]
            if not all(seal_in(path.read_bytes()) for path in drawn):
                set_aside(pictures)
            if page.exists():
                set_aside(page)
    check_output(page, REPORT_PAGE)
    for name in charts if pictures.exists() else ():
        check_output(pictures / name, PICTURE)


def _courses(shown: list[Featured]) -> list[str]:
    sentences = [f"{name}: {course_sentence(row, detail)}" for name, row, detail in shown]
    if felt := [each for each in shown if each.detail.distributions]:
        sentences += [f"{name}: {experience_sentence(detail)}" for name, _, detail in felt]
        sentences.append(pace_note(each.detail.pace for each in felt))
    return sentences


def _saved(results: Results, name: str, folder: Path) -> tuple[str, str]:
    """Its title, and its SVG in base 64."""
    chart = results._answer.draw(results._details, name)
    with writing(folder):
        folder.mkdir(exist_ok=True)
    save_chart(chart, folder / f"{name}.png")
    chart.keep_layout()
    save_chart(chart, folder / f"{name}.svg")
    encoded = base64.b64encode((folder / f"{name}.svg").read_bytes()).decode()
    return chart.get_suptitle().replace("\n", " "), encoded


def _replays(answer: Answer, shown: list[Featured]) -> dict[str, list[str]]:
    return {
        tr("The first game of each outcome, for {name}:", name=name): [
            answer.replay_command(row, find=outcome, games=row.games)
            for outcome, count in row.outcomes.items()
            if count
        ]
        for name, row, _ in shown
        if row.arguments
    }
