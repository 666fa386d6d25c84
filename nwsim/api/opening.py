"""What every Python twin that plays many games begins with."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from nwsim.errors import suggestion
from nwsim.play.workers import Workers
from nwsim.studies.options import Options, command_line, reusable
from nwsim.studies.study import Study
from nwsim.views.progress import shown_progress


@contextmanager
def opened_study(
    command: str, options: Options, *, typed: Options | None = None, **own: Any
) -> Iterator[Study]:
    """The stored command line has the command's `own` options, and `typed` or else `options`."""
    for name in options:
        if name not in Options.__annotations__:
            raise TypeError(
                f"unknown option {name!r}.{suggestion(name, [*Options.__annotations__, *own])}"
            )
    options.update(reusable(options))
    line = command_line(command, {**own, **(options if typed is None else typed)})
    with (
        shown_progress() as progress,
        Workers(options.get("jobs"), progress, options.get("scheduler")) as workers,
        Study(line, options, workers) as study,
    ):
        yield study
