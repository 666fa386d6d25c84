"""Setting policies, player counts or variants against the first, on the same seeds."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from typing import TYPE_CHECKING

from nwsim.analyses.answers import Answer, Charts
from nwsim.analyses.differences import (
    BETTER,
    EQUAL,
    TRAITS,
    UNDECIDED,
    Difference,
    comparable_groups,
    contexts,
    label_by,
    play_paired,
    side_text,
)
from nwsim.analyses.requests import CompareRequest
from nwsim.errors import InputError, Option, unknown
from nwsim.language import listing, msg, plural, tr
from nwsim.quantities import MAX_GAMES
from nwsim.stats import ALPHA, share_of_look
from nwsim.studies.expectations import FIRST_LOOK_GAMES, judged
from nwsim.studies.rows import Row
from nwsim.studies.running import Analysis, Study
from nwsim.studies.summary import Labels
from nwsim.views import charts
from nwsim.views.experience import experience_table
from nwsim.views.sheet import Footnote, Part, Sheet
from nwsim.views.wording import points, points_with_interval

if TYPE_CHECKING:
    from nwsim.views.figure import Chart

MOST_GAMES_TO_WATCH = 4
_MORE_AND_LESS = {
    "policy": (msg("{one} is better than {other}"), msg("{one} is worse than {other}")),
    "variant": (msg("{one} is easier than {other}"), msg("{one} is harder than {other}")),
    "players": (msg("{one} win more often than {other}"), msg("{one} win less often than {other}")),
}


class Pair(Labels):
    """A row minus its baseline."""

    baseline: str
    games: int
    difference: float
    ci_low: float
    ci_high: float
    verdict: str
    only_row_won: int
    only_baseline_won: int
    games_gained: list[int]
    games_lost: list[int]
    row: int
    baseline_row: int


class Comparison(Answer):
    differences: list[Pair]
    by: str
    margin: float
    until_decided: bool

    def tables(self) -> Sheet:
        sheet: list[Part] = []
        for pair, sentence in zip(self.differences, self._verdicts(), strict=True):
            sheet += [sentence, *self._examples(pair), ""]
        return [*sheet, *super().tables(), Footnote(self._method())]

    def brief(self) -> Sheet:
        return self.tables()

    def experience_notes(self) -> Sheet:
        return [*experience_table(self.rows, self.row_names()), *super().experience_notes()]

    def findings(self) -> list[str]:
        return super().findings() + self._verdicts()

    def own_charts(self) -> Charts:
        return {"differences": self._chart}

    def games_to_watch(self) -> dict[str, list[str]]:
        pairs = self.differences[:MOST_GAMES_TO_WATCH]
        commands = [line for pair in pairs for line in self._both_sides_of_a_game(pair)]
        heading = tr("Games that one won and the other lost, each from both sides:")
        return {heading: commands} if commands else {}

    def is_same_game(self, pair: Pair) -> bool:
        return any({pair.row, pair.baseline_row} <= set(group) for group in self.equal_rows)

    def can_play_until_decided(self) -> bool:
        return not self.until_decided and self.question is None

    def _sides(self, pair: Pair) -> list[str]:
        return [side_text(self.rows, number, self.by) for number in (pair.row, pair.baseline_row)]

    def _verdicts(self) -> list[str]:
        context = contexts(self.rows, self.by)
        return [f"{context[pair.row]}: {self._verdict(pair)}" for pair in self.differences]

    def _verdict(self, pair: Pair) -> str:
        one, baseline = self._sides(pair)
        if self.is_same_game(pair):
            return tr("{one} and {baseline} are equal by construction.", one=one, baseline=baseline)
        figures = points_with_interval(pair.difference, pair.ci_low, pair.ci_high)
        if pair.verdict == UNDECIDED:
            advice = tr("Allow more {games}.", games=Option("games"))
            if self.can_play_until_decided():
                advice = tr("Try {until_decided}.", until_decided=Option("until_decided"))
            return tr(
                "too few games to tell {one} from {baseline}: {figures}. {advice}",
                one=one,
                baseline=baseline,
                figures=figures,
                advice=advice,
            )
        if pair.verdict == EQUAL:
            return tr(
                "{one} and {baseline} are equal to within {margin}: {figures}.",
                one=one,
                baseline=baseline,
                margin=points(self.margin),
                figures=figures,
            )
        more, less = _MORE_AND_LESS[self.by]
        claim = tr(more if pair.verdict == BETTER else less, one=one, other=baseline)
        if max(-pair.ci_low, pair.ci_high) < self.margin:
            claim += tr(", though by less than {margin}", margin=points(self.margin))
        return f"{claim}: {figures}."

    def _both_sides_of_a_game(self, pair: Pair) -> list[str]:
        """The commands for a game that went the way of the difference."""
        games = pair.games_gained if pair.difference > 0 else pair.games_lost
        rows = self.rows[pair.row], self.rows[pair.baseline_row]
        return [self.replay_command(r, game=n) for n in games[:1] for r in rows if r.arguments]

    def _examples(self, pair: Pair) -> Sheet:
        one, baseline = self._sides(pair)
        lines = [
            *_won_alone(one, pair.only_row_won, pair.games_gained),
            *_won_alone(baseline, pair.only_baseline_won, pair.games_lost),
            *(
                tr("To watch one: {command}", command=command)
                for command in self._both_sides_of_a_game(pair)[:1]
            ),
        ]
        return [
            Footnote(f"  {line}")
            for line in lines or [tr("Neither won a game that the other lost.")]
        ]

    def _method(self) -> str:
        allowed = (
            [tr("{count} comparisons", count=len(self.differences))]
            if len(self.differences) > 1
            else []
        )
        if self.until_decided:
            allowed.append(tr("stopping early"))
        widened = (
            tr(", widened to allow for {allowed}", allowed=listing(allowed)) if allowed else ""
        )
        return tr(
            "The differences are paired game by game, with 95% intervals{widened}.", widened=widened
        )

    def _chart(self) -> Chart:
        pairs = sorted(self.differences, key=lambda pair: (pair.baseline_row, -pair.difference))
        context = contexts(self.rows, self.by)
        return charts.gap_chart(
            tr("The difference from {baseline}", baseline=self._sides(pairs[0])[1]),
            [f"{context[pair.row]}: {self._sides(pair)[0]}" for pair in pairs],
            [(pair.ci_low, pair.difference, pair.ci_high) for pair in pairs],
            tr("{points}; the 95% intervals hold together", points=tr(charts.POINTS)),
        )


def _won_alone(name: str, count: int, games: list[int]) -> list[str]:
    if not count:
        return []
    numbers = listing(map(str, games))
    if count > len(games):
        return [
            tr(
                "{name} won {count:,} games that the other lost, such as numbers {numbers}.",
                name=name,
                count=count,
                numbers=numbers,
            )
        ]
    games_won = f"{plural(count, 'game', 'games')} {numbers}"
    return [tr("{name} won {games_won}, which the other lost.", name=name, games_won=games_won)]


class CompareAnalysis(Analysis[CompareRequest]):
    NAME, ANSWER = "compare", Comparison
    SHOWS_EXPERIENCE = True

    def __init__(self, request: CompareRequest) -> None:
        super().__init__(request)
        if request.by not in TRAITS:
            raise InputError(unknown(msg("choice"), request.by, TRAITS), Option("by"))
        self.setups = self.plan()
        if not comparable_groups(self.setups, request.by):
            if request.by == "variant" and not set(self.setups[0].heroes) <= set(
                self.plain_box.heroes
            ):
                raise InputError(
                    tr(
                        "only one box has these heroes, so there is nothing to compare it to. "
                        "Put the new hero in your {box}, or compare {by} players.",
                        box=Option("box"),
                        by=Option("by"),
                    )
                )
            raise InputError(_too_few(request.by))

    def play(self, study: Study) -> tuple[Sequence[Row], Comparison]:
        by, until_decided = self.request.by, self.request.until_decided
        rows = [study.row(setup) for setup in self.setups]
        groups = paired(rows, by)
        differences = [each for group in groups for each in group]
        if until_decided:
            for group in groups:
                self._play_until_decided(study, group)
        else:
            play_paired(study, differences, self.games_for(self.setups))
        # A row can have no partner, such as the only box that has a fourth hero.
        if alone := [row for row in rows if not row.tally.games]:
            study.play(alone, max(each.games for each in differences))
        return rows, Comparison(
            **study.summary(rows),
            differences=[pair_of(each, rows, by, self.request.margin) for each in differences],
            expectations=judged(rows, self.request.bands) or None,
            by=by,
            margin=self.request.margin,
            until_decided=until_decided,
        )

    def _play_until_decided(self, study: Study, group: Sequence[Difference]) -> None:
        """Doubles the games between looks. Those with one baseline stop together."""
        alpha, most = group[0].alpha, self.request.games or MAX_GAMES
        for look in count():
            goal = min(FIRST_LOOK_GAMES << look, most)
            play_paired(study, group, goal)
            for pair in group:
                pair.alpha = alpha * share_of_look(look)
            if goal == most or all(
                pair.verdict(self.request.margin) != UNDECIDED for pair in group
            ):
                return


def paired(rows: Sequence[Row], by: str) -> list[list[Difference]]:
    """In groups with one baseline. The intervals of all of them hold together."""
    groups = comparable_groups([row.setup for row in rows], by)
    alpha = ALPHA / sum(len(group) - 1 for group in groups)
    return [[Difference(rows[n], rows[first], alpha) for n in rest] for first, *rest in groups]


def pair_of(difference: Difference, rows: Sequence[Row], by: str, margin: float) -> Pair:
    return Pair(
        **difference.row.setup.labels(),
        baseline=label_by(difference.baseline.setup, by),
        games=difference.games,
        **difference.gap(),
        verdict=difference.verdict(margin),
        only_row_won=difference.gains.count,
        only_baseline_won=difference.losses.count,
        games_gained=difference.gains.examples,
        games_lost=difference.losses.examples,
        row=rows.index(difference.row),
        baseline_row=rows.index(difference.baseline),
    )


def _too_few(by: str) -> str:
    if by == "policy":
        return tr("name at least two policies, as in: nwsim compare casual skilled")
    needs = {
        "players": tr(
            "at least two player counts or pairs, as in {players} 2,3", players=Option("players")
        ),
        "variant": tr(
            "a variant to set against the plain box, as in {variant} easy",
            variant=Option("variant"),
        ),
    }
    return tr("{by} {trait} needs {needs}.", by=Option("by"), trait=by, needs=needs[by])


ANALYSIS = CompareAnalysis
