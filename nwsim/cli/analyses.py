"""The commands that answer one question each."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nwsim.cli.options import Language, Vary, option
from nwsim.cli.output import print_notice
from nwsim.cli.playing import Shared, plays
from nwsim.user_files import check_free, user_path
from nwsim.views.wording import read_language

if TYPE_CHECKING:
    from nwsim.studies.results import Results

USUAL_VARIANT_FILE = "balanced.toml"

Precision = Annotated[
    str | None,
    option(
        "--precision",
        "WIDTH",
        "In place of --games: play until the 95% interval is at most this wide from end to end, "
        "as in 0.2%.",
    ),
]
Teams = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[A B C ...]", help="The policies. The first is the baseline.", show_default=False
    ),
]
By = Annotated[
    str | None, option("--by", "WHAT", "What to compare: policy (the default), players or variant.")
]
UntilDecided = Annotated[
    bool,
    typer.Option(
        "--until-decided",
        help="Play until each difference has a known sign, or is known to be under the margin. "
        "--games is then the most to play.",
    ),
]
Margin = Annotated[
    str | None, option("--margin", "RATE", "A difference too small to matter. By default 0.5%.")
]
Target = Annotated[str | None, option("--target", "RATE", "The win rate wanted, as in 70%.")]
Equal = Annotated[
    bool, typer.Option("--equal", help="Close the gap between two and three players instead.")
]
Tolerance = Annotated[
    str | None, option("--tolerance", "RATE", "How near is near enough. By default 1%.")
]
Save = Annotated[
    str | None,
    option(
        "--save",
        "FILE",
        f"The variant file to write. By default {USUAL_VARIANT_FILE}, in --out if given.",
    ),
]
Assumed = Annotated[
    bool, typer.Option("--assumed", help="Instead, draw plausible boxes around the guessed values.")
]
Boxes = Annotated[
    str | None, option("--boxes", "N", "How many boxes --assumed draws. By default 100.")
]


@plays
def run(shared: Shared, precision: Precision = None) -> None:
    """Play games and print the win rate.

    \b
    Examples:
      nwsim run --players 2 --games 100000
      nwsim run --policy casual --variant easy --out study
      nwsim run --heroes all --precision 0.5%
      nwsim run --set cards.skull-=2 --set rules.hand_limit=5
      nwsim run --box my_box.toml --json
    """
    shared.show(shared.play("simulate", precision=precision))


@plays
def compare(
    shared: Shared,
    teams: Teams = None,
    by: By = None,
    until_decided: UntilDecided = False,
    margin: Margin = None,
) -> None:
    """Set policies, player counts or variants against the first, on the same seeds.

    \b
    Examples:
      nwsim compare casual skilled
      nwsim compare skilled my_idea.py --until-decided
      nwsim compare --by players --policy casual
      nwsim compare --by variant --variant fewer_skulls --variant extra_life
    """
    shared.show(
        shared.play("compare", *(teams or []), by=by, until_decided=until_decided, margin=margin)
    )


@plays
def sweep(shared: Shared, vary: Vary = None) -> None:
    """Play every value of one key, or of two.

    \b
    Examples:
      nwsim sweep --vary cards.skull=0..6 --chart skulls.png
      nwsim sweep --vary cards.bandage=4,6,8 --vary rules.hand_limit=2..5 --players 3
    """
    shared.show(shared.play("sweep", vary))


@plays
def balance(
    shared: Shared,
    target: Target = None,
    equal: Equal = False,
    vary: Vary = None,
    tolerance: Tolerance = None,
    save: Save = None,
    language: Language = "en",
) -> None:
    """Find the smallest changes that give the difficulty that you want.

    Without --vary it tries what a family can change with the pieces in the box, for casual play.
    With --vary the policy is skilled, as elsewhere. --policy overrides both.

    \b
    Examples:
      nwsim balance --target 70%
      nwsim balance --target 60% --vary cards.bandage=2..8 --vary cards.skull=0..8
      nwsim balance --equal --policy casual
    """
    from nwsim.views.variant_files import save_proposal

    language = read_language(language)
    if save is not None:
        check_free(user_path(save))
    results = shared.play("balance", target, equal=equal, vary=vary, tolerance=tolerance)
    path = user_path(save or Path(shared.options["out"] or "", USUAL_VARIANT_FILE))
    written = None
    try:
        written = str(save_proposal(results.as_json(), path, language))
    finally:  # the figures are shown even if the file cannot be written
        shared.show(results, language, variant_file=written)
    if not shared.as_json and results.as_json()["candidates"][0]["set"]:
        print_notice(f"The first proposal is in {written}. To play it:")
        print_notice(f"  {_run_line(shared, results, written)}")


def _run_line(shared: Shared, results: "Results", file: str) -> str | None:
    from nwsim.studies.options import command_line

    variant = "+".join([*(shared.options["variant"] or []), file])
    changed = {"policy": results.as_json()["policy"], "variant": variant}
    return command_line("run", shared.options | changed)


@plays
def sensitivity(shared: Shared, assumed: Assumed = False, boxes: Boxes = None) -> None:
    """What one more or one fewer of each card, token and life is worth, and each reading.

    \b
    Examples:
      nwsim sensitivity --players 3 --chart tornado.png
      nwsim sensitivity --assumed
    """
    shared.show(shared.play("sensitivity", assumed=assumed, boxes=boxes))
