"""The command that opens the app."""

from typing import Annotated

import typer

from nwsim.errors import Option
from nwsim.language import tr
from nwsim.quantities import read_count
from nwsim.user_files import user_path
from nwsim.views.terminal import print_sheet

MOST_PORT = 65_535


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
) -> None:
    """Enter your box, play, and print your rules, in a browser.

    \b
    Examples:
      nwsim app
      nwsim app our-games --lang nl
    """
    from nwsim.app.server import USUAL_PORT, serve

    def announce(address: str) -> None:
        print(address, flush=True)
        print_sheet([tr("Your files are in {folder}. Ctrl-C stops the app.", folder=folder)])
        if not no_browser:
            typer.launch(address)

    number = USUAL_PORT if port is None else read_count(Option("port"), port, 0, MOST_PORT)
    serve(user_path(folder), number, announce)
