from typing import Annotated

import typer

from nwsim.cli import options
from nwsim.views.terminal import print_sheet

File = Annotated[
    str | None,
    typer.Argument(
        metavar="[FILE]", help="Your own box. By default the standard one.", show_default=False
    ),
]
Out = Annotated[
    str, options.option("--out", "FILE", "The picture: a .png or an .svg. By default board.png.")
]


def draw(file: File = None, out: Out = "board.png") -> None:
    """Draw the board, with every space, name and tile.

    \b
    Examples:
      nwsim box draw
      nwsim box draw my_box.toml --out board.svg
    """
    from nwsim.box.components import HEROES
    from nwsim.box.contents import check_playable, open_box
    from nwsim.user_files import save
    from nwsim.views.board.picture import as_image, image_format

    kind = image_format(out)
    box = open_box(file)
    check_playable(box, HEROES)
    save(out, as_image(box.draw(), kind))
    print_sheet([f"Wrote {out}."])
