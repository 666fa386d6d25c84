"""Running an analysis, and opening one that was stored."""

import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nwsim.analyses import analysis_named
from nwsim.analyses.requests import ExperimentRequest
from nwsim.api.results import Results
from nwsim.errors import InputError, notices_to
from nwsim.language import msg, speaking, tr
from nwsim.play.progress import Progress
from nwsim.play.workers import Workers
from nwsim.quantities import read_language
from nwsim.studies.files import SUMMARY, UNFINISHED, holds_report
from nwsim.studies.requests import PathLike, Request
from nwsim.studies.running import run_study
from nwsim.user_files import user_path
from nwsim.views.progress import shown_progress

if TYPE_CHECKING:
    from nwsim.analyses.experiment import Estimate

UNFINISHED_NOTICE = msg("{folder}: this study is unfinished. These are its figures so far.")


def analyse(request: Request, progress: Progress, cancel: threading.Event | None = None) -> Results:
    """What every front end calls. It prints nothing itself, and any thread may call it."""
    with speaking(request.lang):
        return _analyse(request, progress, cancel)


def _analyse(request: Request, progress: Progress, cancel: threading.Event | None) -> Results:
    out = request.out
    before = _reported_figures(out)
    results = Results(*run_study(analysis_named(request.analysis), request, progress, cancel))
    if out is not None and before not in (None, _reported_figures(out)):
        from nwsim.api.report import report

        try:
            with notices_to(progress.notice):
                notice = tr("{report} was out of date, and is written anew.", report=report(out))
        except InputError as error:  # the study itself is stored, and its figures are still due
            notice = tr("The report is out of date: {error}", error=error)
        progress.notice(notice)
    return results


def _reported_figures(out: PathLike | None) -> bytes | None:
    """What the folder's report rests on, if it has one."""
    folder = user_path(out or "")
    with suppress(OSError):
        if out is not None and holds_report(folder):
            return b"" if (folder / UNFINISHED).exists() else (folder / SUMMARY).read_bytes()
    return None


def function_for(kind: type[Request]) -> Callable[..., Results]:
    """The Python twin of a command, with the signature and docstring of its request."""

    def function(*args: Any, **keywords: Any) -> Results:
        with speaking(read_language(keywords.get("lang"))):
            request = kind(*args, **keywords)
            with shown_progress() as progress:
                results = analyse(request, progress)
            results._answer.write_files(request, unasked=False)
        return results

    function.__module__, function.__doc__ = "nwsim", kind.docstring()
    function.__name__ = function.__qualname__ = kind.FUNCTION
    vars(function)["__signature__"] = kind.signature().replace(return_annotation=Results)
    return function


def estimate_experiment(file: PathLike, **options: Any) -> "Estimate":
    """Checks an experiment file, and returns its `rows`, `games` and estimated `seconds`."""
    from nwsim.analyses.experiment import analysis_in_file, estimate

    request = ExperimentRequest(file, **options)
    with (
        shown_progress() as progress,
        Workers(request.jobs, progress, request.scheduler) as workers,
    ):
        return estimate(analysis_in_file(request), workers.jobs)


def load(folder: str | Path) -> Results:
    """Opens what a command stored with `--out`, or `out=`. It runs no code.

    An unfinished study gives its figures so far, with a warning.
    """
    results = open_results(user_path(folder))
    if results.unfinished:
        warnings.warn(tr(UNFINISHED_NOTICE, folder=folder), stacklevel=2)
    return results


def open_results(folder: Path) -> Results:
    from nwsim.studies.folder import open_study

    return Results(*open_study(folder, lambda name: analysis_named(name).ANSWER))
