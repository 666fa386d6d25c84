"""The commands for experiment files, reports and variants."""

from typing import Annotated

import typer

from nwsim.cli import options
from nwsim.cli.output import print_json
from nwsim.cli.playing import Shared, plays
from nwsim.views.terminal import print_sheet
from nwsim.views.wording import duration

DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Check the grid, and give its size and time.")
]


@plays
def experiment(
    shared: Shared,
    file: Annotated[str, typer.Argument(metavar="FILE", help="The experiment, in TOML.")],
    dry_run: DryRun = False,
) -> None:
    """Run a file's grid of players, heroes, variants and policies. Options replace the file's.

    \b
    Examples:
      nwsim experiment experiments/readings.toml --dry-run
      nwsim experiment experiments/readings.toml --box my_box.toml --out study
    """
    if not dry_run:
        shared.show(shared.play("experiment", file))
        return
    size = shared.play("estimate_experiment", file)
    if shared.as_json:
        print_json(size)
    else:
        time = f"about {duration(size['seconds'])} with --jobs {size['jobs']}, once compiled"
        print_sheet([f"{size['name']}: {size['rows']:,} rows, {size['games']:,} games, {time}."])


def report(
    folder: Annotated[str, typer.Argument(metavar="DIR", help="A folder that --out has filled.")],
) -> None:
    """Write DIR/report.html, and the charts as PNG and SVG.

    \b
    Example:
      nwsim run --out study
      nwsim report study
    """
    from nwsim import api

    print_sheet([str(api.report(folder))])


def variants(as_json: options.Json = False) -> None:
    """List the built-in variants."""
    from nwsim.views.variants import variants_json, variants_sheet

    if as_json:
        print_json(variants_json())
    else:
        print_sheet(variants_sheet())
