"""What all commands that play games have in common."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TextIO

from rich.console import Console

from nwsim.cli import options
from nwsim.cli.interrupts import end_interrupted, is_interruption
from nwsim.cli.output import print_json, print_notice, prints_aside
from nwsim.command_lines import shell_word
from nwsim.user_files import user_path
from nwsim.views.terminal import print_sheet

if TYPE_CHECKING:
    from nwsim.studies.results import Results

_SHARED = {
    "players": (options.Players, None),
    "heroes": (options.Heroes, None),
    "games": (options.Games, None),
    "seed": (options.Seed, None),
    "jobs": (options.Jobs, None),
    "scheduler": (options.Scheduler, None),
    "policy": (options.Policies, None),
    "box": (options.BoxFile, None),
    "variant": (options.Variants, None),
    "set": (options.Settings, None),
    "out": (options.Out, None),
    "details": (options.Details, False),
    "chart": (options.ChartFile, None),
    "as_json": (options.Json, False),
}


@dataclass(frozen=True)
class Shared:
    options: dict[str, Any]  # for the command's Python twin
    chart: str | None
    as_json: bool

    def play(self, twin: str, *args: Any, **own: Any) -> Any:
        output = sys.stdout
        with prints_aside():  # to the very end, as a policy that hangs may still print
            try:
                return self._call(twin, *args, **own)
            except BaseException as error:
                if not is_interruption(error):
                    raise
                self._show_unfinished(getattr(error, "figures_so_far", None), output)
                end_interrupted(output)

    def _call(self, twin: str, *args: Any, **own: Any) -> Any:
        from nwsim import api

        if self.chart is not None:
            from nwsim.views.charts.style import check_format

            check_format(user_path(self.chart))
        return getattr(api, twin)(*args, **own, **self.options, keep_games=False)

    def _show_unfinished(self, document: dict[str, Any] | None, output: TextIO) -> None:
        if self.as_json:
            print_json(document or {"results": [], "unfinished": True}, output)
        elif document:
            from nwsim.views.sheets import sheet_for

            print_sheet(sheet_for(document), Console(file=output))
        if document is None:
            print_notice("Interrupted before any game was played.")
        elif (out := self.options["out"]) is None:
            print_notice("Interrupted. With --out DIR, a run can go on from where it stopped.")
        else:
            print_notice(f"Interrupted. The same command goes on from what {out} holds.")

    def show(self, results: "Results", language: str = "en", **extras: object) -> None:
        from nwsim.views.sheets import sheet_for

        document = {**results.as_json(), **extras}
        try:
            if self.chart is not None:  # first, since a closed pipe ends the program
                from nwsim.views.charts.style import save_chart

                save_chart(results.plot(), user_path(self.chart))
        finally:
            if self.as_json:
                print_json(document)
            else:
                print_sheet(sheet_for(document, language))
        if (out := self.options["out"]) is not None and not self.as_json:
            print_notice(
                f"Stored in {out}. For findings and charts: nwsim report {shell_word(out)}"
            )


def plays(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the shared options, which it gets as its first argument."""

    def with_shared(**given: Any) -> None:
        shared = {name: given.pop(name) for name in _SHARED}
        chart, as_json = shared.pop("chart"), shared.pop("as_json")
        command(Shared(shared, chart, as_json), **given)

    parameters = list(inspect.signature(command).parameters.values())[1:] + [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind)
        for name, (kind, default) in _SHARED.items()
    ]
    vars(with_shared)["__signature__"] = inspect.Signature(parameters)
    with_shared.__annotations__ = {each.name: each.annotation for each in parameters}
    with_shared.__name__, with_shared.__doc__ = command.__name__, command.__doc__
    return with_shared
