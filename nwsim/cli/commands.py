"""The small commands: app, report, variants and policies."""

import threading
from functools import partial
from typing import Annotated

import typer

from nwsim.cli import EXIT_FAILED, options
from nwsim.cli.output import print_json, prints_aside
from nwsim.errors import Option
from nwsim.language import tr
from nwsim.quantities import read_count
from nwsim.user_files import user_path
from nwsim.views.sheet import print_sheet

MOST_PORT = 65_535
policies_app = typer.Typer(rich_markup_mode=None)


def app(
    folder: Annotated[
        str,
        typer.Argument(
            metavar="[FOLDER]",
            help="Where your boxes, games and levels are kept. By default nachtwacht.",
            show_default=False,
        ),
    ] = "nachtwacht",
    port: Annotated[
        str | None,
        typer.Option(metavar="N", help="The port. By default 8765, and 0 takes any free one."),
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Do not open a browser.")
    ] = False,
    share: Annotated[
        bool,
        typer.Option("--share", help="Let a phone or a tablet on the same wifi in, by a QR code."),
    ] = False,
) -> None:
    """Enter your box, play, and print your rules, in a browser.

    \b
    Examples:
      nwsim app
      nwsim app our-games --lang nl
      nwsim app --share
    """
    import webbrowser

    from nwsim.app.server import USUAL_PORT, serve

    def announce(address: str) -> None:
        if not share:  # then the address for all devices has been printed
            print(address, flush=True)
        print_sheet([tr("Your files are in {folder}. Ctrl-C stops the app.", folder=folder)])
        if not no_browser:
            # Some systems wait until the browser is closed, and the server has yet to start.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    number = USUAL_PORT if port is None else read_count(Option("port"), port, 0, MOST_PORT)
    start = partial(serve, share=True) if share else serve
    start(user_path(folder), number, announce)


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
    from nwsim.views.box_listing import variants_json, variants_sheet

    if as_json:
        print_json(variants_json())
    else:
        print_sheet(variants_sheet())


@policies_app.callback(invoke_without_command=True)
def policies(context: typer.Context, as_json: options.Json = False) -> None:
    """List the built-in policies, or check one of your own.

    \b
    Examples:
      nwsim policies
      nwsim policies check my_idea.py
    """
    if context.invoked_subcommand:
        return
    from nwsim.views.policies import catalogue_json, catalogue_sheet

    if as_json:
        print_json(catalogue_json())
    else:
        print_sheet(catalogue_sheet())


@policies_app.command()
def check(
    policy: Annotated[str, typer.Argument(metavar="FILE", help="Anything that --policy takes.")],
) -> None:
    """Try a policy on ordinary and odd boxes. Exits with 1 if it breaks the contract."""
    from nwsim.ai.plugins.compiling import compiled
    from nwsim.ai.teams import team_for
    from nwsim.play.contract import changes_nothing, check_contract
    from nwsim.views.policies import contract_sheet
    from nwsim.views.progress import shown_progress

    with shown_progress(), prints_aside():
        team = compiled(team_for(policy))
        findings = list(check_contract(team))
        is_broken = any(finding.fails for finding in findings)
        is_idle = not is_broken and changes_nothing(team)
    print_sheet(contract_sheet(team, findings, is_idle))
    if is_broken:
        raise typer.Exit(EXIT_FAILED)
