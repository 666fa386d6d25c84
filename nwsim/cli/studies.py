"""The commands for experiment files, reports and variants."""

from typing import Annotated, Any

import typer

from nwsim.cli import options
from nwsim.cli.output import print_json, prints_aside
from nwsim.language import tr
from nwsim.views.terminal import print_sheet
from nwsim.views.wording import duration


def dry_run(request: Any, as_json: bool) -> None:
    """Check the grid, and give its size and time."""
    from nwsim.api.studies import estimate_experiment

    with prints_aside():
        size = estimate_experiment(request.file, **request.options)
    if as_json:
        print_json(size)
    else:
        time = tr(
            "about {duration} with --jobs {jobs}, once compiled",
            duration=duration(size["seconds"]),
            jobs=size["jobs"],
        )
        print_sheet(
            [
                tr(
                    "{name}: {rows:,} rows, {games:,} games, {time}.",
                    name=size["name"],
                    rows=size["rows"],
                    games=size["games"],
                    time=time,
                )
            ]
        )


def report(
    folder: Annotated[str, typer.Argument(metavar="DIR", help="A folder that --out has filled.")],
) -> None:
    """Write DIR/report.html, and the charts as PNG and SVG.

    \b
    Example:
      nwsim run --out study
      nwsim report study
    """
    import nwsim

    print_sheet([str(nwsim.report(folder))])


def variants(as_json: options.Json = False) -> None:
    """List the built-in variants."""
    from nwsim.views.box.listing import variants_json, variants_sheet

    if as_json:
        print_json(variants_json())
    else:
        print_sheet(variants_sheet())
