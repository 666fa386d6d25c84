"""Every question that can be asked, with its options. It loads no engine, so help is instant.

A class here gives a command, a Python function, storage and a report. The module or package that
has the command's name answers it.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from nwsim.errors import InputError, Option
from nwsim.language import tr
from nwsim.quantities import listed, read_count, read_points
from nwsim.studies.requests import PathLike, Rate, Request, Vary, argument, option, switch

if TYPE_CHECKING:
    from nwsim.games.replay import PlayedGame
    from nwsim.play.setups import Policies, StartSource

MOST_RECORDS, MOST_RESULTS = 200, 100_000

_MAX_MINUTES = option("M", "The most minutes that the median game may take.")
_MAX_DEAD = option("D", "The most turns in a row that a hero may lie dead, in 9 games of 10.")
_MAX_QUIET = option(
    "Q",
    "The most turns in a row without a fight, in the median game. With it, the search also "
    "tries timers and rewards.",
)
_vary = partial(
    option,
    "KEY=VALUES",
    "A key and its values, as in cards.skull=0..6 or cards.skull=0,2,4.",
    python="Keys and their values, as 'cards.skull=0..6' or {'cards.skull': range(7)}.",
    many=True,
)


class RunRequest(Request):
    """Play games and print the win rate.

    Examples:
      nwsim run --players 2 --games 100000
      nwsim run --policy casual --variant easy --out study
      nwsim run --players 3 --policy family:skill=0.3 --seat keelin=skilled
      nwsim run --heroes all --precision 0.5%
      nwsim run --set cards.skull-=2 --set rules.hand_limit=5
      nwsim run --box my_box.toml --json
    """

    COMMAND, FUNCTION = "run", "simulate"
    RETURNS = "The figures. See `summary`, `games` and `plot()`."

    precision: float | None = option(
        "WIDTH",
        "In place of {games}: play until the 95% interval is at most this wide from end to "
        "end, as in 0.2%.",
        read=partial(read_points, least=2e-5),  # what the most games reach at any win rate
        stored=False,
    )

    def settle(self) -> None:
        super().settle()
        if self.precision is not None and self.games is not None:
            raise InputError(
                tr(
                    "give {games} or {precision}, not both: each says when to stop.",
                    games=Option("games"),
                    precision=Option("precision"),
                )
            )


class CompareRequest(Request):
    """Set policies, player counts or variants against the first, on the same seeds.

    Examples:
      nwsim compare casual skilled
      nwsim compare skilled my_idea.py --until-decided
      nwsim compare --by players --policy casual
      nwsim compare --by variant --variant fewer_skulls --variant extra_life
    """

    COMMAND = FUNCTION = "compare"
    RETURNS = "See `differences`."

    policies: Policies = argument(
        "[A B C ...]", "The policies. The first is the baseline.", many=True, adds_to="policy"
    )
    by: str = option(
        "WHAT", "What to compare: policy (the default), players or variant.", default="policy"
    )
    until_decided: bool = switch(
        "Play until each difference has a known sign, or is known to be under the margin. "
        "{games} is then the most to play."
    )
    margin: float = option(
        "RATE",
        "A difference too small to matter. By default 0.5%.",
        default=0.005,
        read=partial(read_points, least=1e-4),
    )


class SweepRequest(Request):
    """Play every value of one key, or of two.

    Examples:
      nwsim sweep --vary cards.skull=0..6 --chart skulls.png
      nwsim sweep --vary cards.bandage=4,6,8 --vary rules.hand_limit=2..5 --players 3
      nwsim sweep --policy family --vary policy.skill=0..1
    """

    COMMAND = FUNCTION = "sweep"
    RETURNS = "A row for each value. `impossible` has those that cannot be played."

    vary: Vary | None = _vary(kw_only=False)


class BalanceRequest(Request):
    """Find the smallest changes that give the difficulty that you want.

    Without --vary it tries what a family can change with the pieces in the box, for casual play.
    With --vary the policy is skilled, as elsewhere. --policy overrides both.

    Examples:
      nwsim balance --target 70% --max-minutes 40 --max-dead 6
      nwsim balance --target 60% --vary cards.bandage=2..8 --vary cards.skull=0..8
      nwsim balance --target 80% --policy skilled --max-quiet 10
      nwsim balance --equal --policy casual
    """

    COMMAND = FUNCTION = "balance"
    RETURNS = "See `candidates`."

    target: Rate = option("RATE", "The win rate wanted, as in 70%.", kw_only=False)
    equal: bool = switch("Close the gap between the player counts instead.")
    vary: Vary | None = _vary()
    tolerance: Rate = option("RATE", "How near is near enough. By default 1%.")
    save: PathLike | None = option(
        "FILE",
        "The variant file to write. By default balanced.toml, in {out} if given.",
        python="A new file for the best proposal, as a variant.",
        changes_figures=False,
    )
    max_minutes: float | str | None = _MAX_MINUTES
    max_dead: int | str | None = _MAX_DEAD
    max_quiet: int | str | None = _MAX_QUIET

    @property
    def usual_policy(self) -> str:
        return "skilled" if self.vary else "casual"


class LevelsRequest(Request):
    """Find house rules for an easy, a normal and a hard game, and write a sheet to print.

    By default the table plays as casual, the median game takes at most 45 minutes, and in 9 games
    of 10 nobody lies dead for more than 6 turns in a row.

    Examples:
      nwsim levels --sheet rules.html
      nwsim levels --box my_box.toml --players 3 --policy family:skill=0.4 --max-minutes 30
    """

    COMMAND = FUNCTION = "levels"
    RETURNS = "See `levels`."
    WITHOUT = ("start",)

    sheet: PathLike | None = option(
        "FILE",
        "Write the rules as one page of A4 to print, as in rules.html.",
        changes_figures=False,
    )
    targets: str | None = option(
        "RATES",
        "The win rates of easy, normal and hard. By default 85%,65%,40%.",
        read=lambda _, given: ",".join(map(str, listed(given))),
    )
    max_minutes: float | str | None = _MAX_MINUTES
    max_dead: int | str | None = _MAX_DEAD
    max_quiet: int | str | None = _MAX_QUIET
    tolerance: Rate = option("RATE", "How near is near enough. By default 3%.")


class GuideRequest(Request):
    """Find at most five tips that help your table most, and write a page for children to print.

    By default three play, as casual.

    Examples:
      nwsim guide --sheet guide.html
      nwsim guide --box my_box.toml --heroes keelin,wilko --policy family:skill=0.3
    """

    COMMAND = FUNCTION = "guide"
    RETURNS = "See `tips`."
    WITHOUT = ("start",)

    sheet: PathLike | None = option(
        "FILE",
        "Write the tips as one page of A4 to print, as in guide.html.",
        changes_figures=False,
    )

    def settle(self) -> None:
        super().settle()
        if not (self.players or self.heroes):
            self.players = 3


class SensitivityRequest(Request):
    """What one more or one fewer of each card, token and life is worth, and each reading.

    Examples:
      nwsim sensitivity --players 3 --chart tornado.png
      nwsim sensitivity --assumed
    """

    COMMAND = FUNCTION = "sensitivity"
    RETURNS = "See `sensitivities`, or with `assumed`, `conclusions` and `components`."

    assumed: bool = switch("Instead, draw plausible boxes around the guessed values.", stored=False)
    boxes: int | str | None = option(
        "N", "How many boxes {assumed} draws. By default 100.", stored=False
    )

    def settle(self) -> None:
        super().settle()
        if self.boxes is not None and not self.assumed:
            raise InputError(
                tr("{boxes} goes with {assumed}.", boxes=Option("boxes"), assumed=Option("assumed"))
            )
        if self.assumed:
            self.analysis, self.policy = "assumed", self.policy or ["skilled", "casual"]


class TuneRequest(Request):
    """Fit a policy to your box, confirm the gain on --games new games, and save it for --policy.

    Examples:
      nwsim tune expert --box my_box.toml
      nwsim tune skilled --variant hard --players 3 --save hard.json
      nwsim tune my_idea.py --budget 500000
    """

    COMMAND = FUNCTION = "tune"
    RETURNS = "The tuned policy against the original. `as_json()['file']` names its file."
    WITHOUT = ("seat",)

    policies: Policies = argument(
        "[POLICY]", "Anything that {policy} takes.", many=True, adds_to="policy"
    )
    budget: int | str | None = option("N", "Games to tune on. By default a few minutes' worth.")
    save: PathLike | None = option(
        "FILE", "The .json file to write. By default tuned.json.", changes_figures=False
    )


class ExperimentRequest(Request):
    """Run a file's grid of players, heroes, variants and policies. Options replace the file's.

    The command exits with 3 if a row is clearly outside a band that the file expects.

    Examples:
      nwsim experiment experiments/readings.toml --dry-run
      nwsim experiment experiments/readings.toml --box my_box.toml --out study
    """

    COMMAND = FUNCTION = "experiment"
    RETURNS = "The results of the analysis that the file names."

    file: PathLike = argument("FILE", "The experiment, in TOML.")


class AdviseRequest(Request):
    """Rank the plans in a position by their chance to win.

    Each plan is played out many times with the same luck. --policy plays on after it.

    Examples:
      nwsim advise table.toml
      nwsim advise table.toml --box my_box.toml --chart advice.png
      nwsim advise table.toml --policy casual --games 100000
    """

    COMMAND = FUNCTION = "advise"
    RETURNS = "`options` has the plans, best first, and `plot()` draws the best on the board."
    WITHOUT = ("start", "heroes", "details")

    position: StartSource = argument(
        "POSITION", "A position file.", python="A `Position`, or its file."
    )

    def settle(self) -> None:
        super().settle()
        self.start = self.position


class ReviewRequest(Request):
    """Split a game's result into its starting chance, luck and decisions, and list the mistakes.

    A mistake is confirmed by playing both plans out. --policy plays on after them.

    Examples:
      nwsim replay --players 2 --policy casual --find all_dead --save game.json
      nwsim review game.json
      nwsim review game.json --html review.html
    """

    COMMAND = FUNCTION = "review"
    RETURNS = "See `shares`, `mistakes` and `plot()`."
    WITHOUT = ("players", "heroes", "box", "variant", "set", "start", "out", "details")

    game: PathLike | PlayedGame = argument(
        "GAME",
        "A record, as nwsim replay {save} writes it.",
        python="A replay, or the file of a game record.",
    )
    html: PathLike | None = option(
        "FILE", "Also write the replay as a page, with the mistakes marked.", changes_figures=False
    )


class FitRequest(Request):
    """Find a table's skill, from 0 to 1, from records of its games or from how many it has won.

    The skill is that of the policy family, which is a model of people. Three players are assumed,
    unless the options or the records say otherwise.

    Examples:
      nwsim fit --won 2 --of 7 --players 2
      nwsim fit monday.json tuesday.json
      nwsim fit nachtwacht/log.json
    """

    COMMAND = FUNCTION = "fit"
    RETURNS = "See `skill` and `plot()`."
    WITHOUT = ("policy", "seat", "start", "out", "details")

    records: Sequence[PathLike | PlayedGame] = argument(
        "[GAME ...]",
        "Records, as nwsim replay {save} writes them, or the app's log of real games.",
        python="Replays, files of game records, or the file of a log of real games.",
        many=True,
    )
    won: int = option(
        "W", "How many games you have won, apart from those of the records.", default=0
    )
    of: int = option(
        "N",
        "How many you have played, apart from those of the records.",
        default=0,
        read=partial(read_count, least=1, most=MOST_RESULTS),
    )

    def settle(self) -> None:
        super().settle()
        if ("won" in self.given) != ("of" in self.given) or not (self.records or self.of):
            raise InputError(
                tr(
                    "fit needs game records, or both {won} and {of}, as in {won} 2 {of} 7.",
                    won=Option("won"),
                    of=Option("of"),
                )
            )
        if len(self.records) > MOST_RECORDS:
            raise InputError(
                tr("fit takes at most {most_records} records.", most_records=MOST_RECORDS)
            )
        self.won = read_count(Option("won"), self.won, 0, self.of)


class DiagnoseRequest(Request):
    """Find the worst problems of a box, each with a remedy, and write a designer's page.

    The problems are those of casual play and the measurements those of skilled, unless --policy
    names the table. Of several boxes or variants, all are measured and the last is checked.

    Examples:
      nwsim diagnose
      nwsim diagnose --players 3 --policy casual --variant easy --html easy.html
    """

    COMMAND = FUNCTION = "diagnose"
    RETURNS = "See `as_json()['problems']`, `worths`, `diagnoses` and `plot()`."
    WITHOUT = ("start",)

    html: PathLike | None = option(
        "FILE",
        "The page to write. By default diagnosis.html.",
        python="A file for the findings and their charts as a page.",
        changes_figures=False,
    )


def requests() -> list[type[Request]]:
    return Request.__subclasses__()
