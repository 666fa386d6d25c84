"""The commands, put together. Each imports what it needs when it runs, so help is instant."""

import io
import sys
from typing import Annotated

import typer

from nwsim import __version__
from nwsim.analyses import requests
from nwsim.analyses.experiment import ExperimentRequest
from nwsim.cli import EXIT_BAD_INPUT, EXIT_FAILED, box, playing, policies, replay, studies
from nwsim.cli.output import print_error
from nwsim.errors import InputError, PolicyError, RunError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for request in requests():
    dry_run = studies.dry_run if request is ExperimentRequest else None
    app.command(request.COMMAND)(playing.command_for(request, dry_run))
for command in (studies.report, replay.replay, studies.variants):
    app.command()(command)
app.add_typer(box.app, name="box")
app.add_typer(policies.app, name="policies")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"nwsim {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Simulate the board game Nachtwacht - Monsterstrijd and analyse its balance.

    \b
    Examples:
      nwsim run
      nwsim run --players 2 --games 100000
      nwsim compare casual skilled
      nwsim balance --target 70%
      nwsim run --help
    """


def run_command() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="replace")
    try:
        app(prog_name="nwsim")
    except (InputError, PolicyError, RunError) as error:
        print_error(str(error))
        sys.exit(EXIT_BAD_INPUT if isinstance(error, InputError) else EXIT_FAILED)
