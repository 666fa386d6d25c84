from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from nwsim.cli import EXIT_BAD_INPUT, options
from nwsim.cli.output import print_json
from nwsim.errors import InputError
from nwsim.language import tr
from nwsim.user_files import PICTURE, save, user_path, write_new
from nwsim.views.sheet import print_sheet

if TYPE_CHECKING:
    from nwsim.box.variants import Variant

File = Annotated[str, typer.Argument(metavar="FILE", help="A box file.", show_default=False)]
OptionalFile = Annotated[
    str | None, typer.Argument(metavar="[FILE]", help="The same as --box.", show_default=False)
]
BoxFile = Annotated[
    str | None, options.option("--box", "FILE", "Your own box, laid over the standard one.")
]
Variants = Annotated[
    list[str] | None,
    options.option("--variant", "V", "A built-in name or a file, laid over the box; or A+B."),
]
Players = Annotated[
    str,
    options.option(
        "--players", "N", "From 1 to 4, for a variant that depends on it. By default 3."
    ),
]

app = typer.Typer(rich_markup_mode=None, no_args_is_help=True)


@app.callback()
def box() -> None:
    """Enter the components of your own copy of the game.

    \b
    Examples:
      nwsim box new my_box.toml
      nwsim box check my_box.toml
      nwsim box show my_box.toml
      nwsim box draw my_box.toml
    """


@app.command()
def new(file: File) -> None:
    """Write a box file that says what to count. It never overwrites.

    \b
    Examples:
      nwsim box new my_box.toml
      nwsim box new doos.toml --lang nl
    """
    from nwsim.views.box_template import next_steps, template

    write_new(user_path(file), template())
    print_sheet(next_steps(file))


@app.command()
def check(file: File) -> None:
    """Report every problem in a box file.

    Exits with 2 if the box cannot be played. Where it contradicts the rulebook, it only warns.

    \b
    Examples:
      nwsim box check my_box.toml
    """
    from nwsim.box.checking import check_file, is_for_variants
    from nwsim.views.box_check import findings_sheet, summary_sheet

    verdict = check_file(user_path(file))
    print_sheet(findings_sheet(verdict, file), Console(stderr=True))
    if any(is_for_variants(problem.key) for problem in verdict.problems):
        command = "nwsim box show --variant"
        advice = tr("To check a variant, give it to {command}.", command=command)
        print_sheet([advice], Console(stderr=True))
    if verdict.problems:
        raise typer.Exit(EXIT_BAD_INPUT)
    print_sheet(summary_sheet(verdict.box, file))


@app.command()
@options.taking(options.shared("set"))
def show(
    file: OptionalFile = None,
    box: BoxFile = None,
    variants: Variants = None,
    players: Players = "3",
    as_json: options.Json = False,
    **given: list[str] | None,
) -> None:
    """Print the box in effect, and where each value came from.

    \b
    Examples:
      nwsim box show
      nwsim box show my_box.toml --variant easy --set cards.skull=2
    """
    from nwsim.box.checking import unplayed_notices
    from nwsim.box.components import HEROES, MAX_HEROES
    from nwsim.box.contents import lay_over, open_box
    from nwsim.box.layers import settings_layer
    from nwsim.box.playable import check_playable
    from nwsim.play.parties import FOURTH, heroes_for, lacking_hero, seated_at
    from nwsim.quantities import read_count
    from nwsim.views.box_listing import box_json, box_sheet

    if file is not None and box is not None:
        raise InputError(tr("give the box once: as FILE or with --box."))
    count = heroes_for(read_count("--players", players, 1, MAX_HEROES))
    variant, own = _one_variant(variants or []), open_box(box if file is None else file)
    party = (*HEROES, FOURTH)[:count]
    varied = variant.applied(own, party)
    shown = lay_over(varied, settings_layer(given["set"] or []).for_heroes(count))
    if not (heroes := seated_at(shown, party)):
        raise lacking_hero([shown], party)
    check_playable(shown, heroes)
    idle = [change.layer.name for change in variant.changes if not change.applies_to(heroes)]
    notices = [
        tr("Variant {name} is not for {count} heroes; see --players.", name=name, count=len(heroes))
        for name in idle
    ]
    print_sheet([*notices, *unplayed_notices([(shown, shown.heroes)])], Console(stderr=True))
    if as_json:
        print_json(box_json(shown))
    else:
        print_sheet(box_sheet(shown))


BoardFile = Annotated[
    str | None,
    typer.Argument(
        metavar="[FILE]", help="Your own box. By default the standard one.", show_default=False
    ),
]
Out = Annotated[
    str, options.option("--out", "FILE", "The picture: a .png or an .svg. By default board.png.")
]


@app.command()
def draw(file: BoardFile = None, out: Out = "board.png") -> None:
    """Draw the board, with every space, name and tile.

    \b
    Examples:
      nwsim box draw
      nwsim box draw my_box.toml --out board.svg
    """
    from nwsim.api.replays import open_box
    from nwsim.views.board.picture import image_format
    from nwsim.views.figure import as_image

    kind = image_format(out)
    names_stay_text = {"svg.fonttype": "none"}
    save(out, as_image(open_box(file).draw(), kind, settings=names_stay_text), PICTURE)
    print_sheet([tr("Wrote {out}.", out=out)])


def _one_variant(given: list[str]) -> "Variant":
    from nwsim.box.variants import Variant, variant_for

    if len(given) > 1:
        raise InputError(tr("--variant: one box is shown, so give one, or combine them as A+B."))
    return variant_for(given[0]) if given else Variant(())
