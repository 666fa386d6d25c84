"""Making a command from the request of an analysis."""

import inspect
import sys
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer
from rich.console import Console

from nwsim.analyses.requests import ExperimentRequest
from nwsim.cli import EXIT_OUT_OF_BAND, options
from nwsim.cli.interrupts import end_interrupted, is_interruption
from nwsim.cli.output import print_json, print_notice, prints_aside
from nwsim.command_lines import shell_word
from nwsim.language import tr
from nwsim.studies.requests import Request, switch
from nwsim.user_files import user_path
from nwsim.views.sheet import print_sheet
from nwsim.views.wording import duration

if TYPE_CHECKING:
    from nwsim.api.results import Results

ChartFile = Annotated[
    str | None, options.option("--chart", "FILE", "Save the main chart as .png, .svg or .pdf.")
]


def command_for(kind: type[Request]) -> options.Command:
    fields = dict(kind.FIELDS)
    if kind is ExperimentRequest:
        fields["dry_run"] = switch("Check the grid, and give its size and time.")

    @options.taking(fields)
    def command(chart: ChartFile = None, as_json: options.Json = False, **given: Any) -> None:
        is_dry = given.pop("dry_run", False)
        arguments = [given.pop(name) for name, field in fields.items() if field.is_argument]
        request = kind(*arguments, **given, keep_games=False)
        if is_dry and isinstance(request, ExperimentRequest):
            _show_size(request, as_json)
            return
        results = _play(request, chart, as_json)
        _show(results, request, chart, as_json)
        if results._answer.fails_a_band:
            raise typer.Exit(EXIT_OUT_OF_BAND)

    command.__doc__ = (inspect.getdoc(kind) or "").replace("Examples:", "\b\nExamples:")
    return command


def _show_size(request: ExperimentRequest, as_json: bool) -> None:
    from nwsim.api.studies import estimate_experiment

    with prints_aside():
        size = estimate_experiment(request.file, **request.options)
    if as_json:
        print_json(size)
        return
    time = tr(
        "about {duration} with --jobs {jobs}, once compiled",
        duration=duration(size["seconds"]),
        jobs=size["jobs"],
    )
    print_sheet([tr("{name}: {rows:,} rows, {games:,} games, {time}.", **size, time=time)])


def _play(request: Request, chart: str | None, as_json: bool) -> "Results":
    output = sys.stdout
    with prints_aside():  # to the very end, as a policy that hangs may still print
        try:
            from nwsim.api.studies import analyse
            from nwsim.views.charts import check_chart_file
            from nwsim.views.progress import shown_progress

            if chart is not None:
                check_chart_file(user_path(chart))
            with shown_progress() as progress:
                return analyse(request, progress)
        except BaseException as error:
            if not is_interruption(error):
                raise
            _show_unfinished(getattr(error, "summary_so_far", None), request, as_json, output)
            end_interrupted(output)


def _show_unfinished(summary: Any, request: Request, as_json: bool, output: TextIO) -> None:
    if as_json:
        print_json(summary.as_json() if summary else {"results": [], "unfinished": True}, output)
    elif summary:
        from nwsim.api.results import Results

        print_sheet(Results(summary)._answer.sheet(), Console(file=output))
    if summary is None:
        print_notice(tr("Interrupted before any game was played."))
    elif (out := request.out) is None:
        print_notice(tr("Interrupted. With --out DIR, a run can go on from where it stopped."))
    else:
        print_notice(tr("Interrupted. The same command goes on from what {out} holds.", out=out))


def _show(results: "Results", request: Request, chart: str | None, as_json: bool) -> None:
    from nwsim.analyses.answers import Written
    from nwsim.views.charts import save_chart

    answer, written = results._answer, Written()
    try:  # the files come first, since a closed pipe ends the program
        written = answer.write_files(request, unasked=True)
        if chart is not None:
            save_chart(answer.draw(results._details), user_path(chart))
    finally:  # the figures are shown even if a file cannot be written
        if as_json:
            print_json({**answer.as_json(), **written.keys})
        else:
            print_sheet(answer.sheet())
    if as_json:
        return
    if (out := request.out) is not None:
        report = f"nwsim report {shell_word(str(out))}"
        print_notice(
            tr("Stored in {out}. For findings and charts: {report}", out=out, report=report)
        )
    for notice in written.notices:
        print_notice(notice)
