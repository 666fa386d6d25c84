"""Setting policies, player counts or variants against the first, on the same seeds."""

from collections.abc import Sequence
from itertools import count

from nwsim.analyses.compare.answer import Comparison, Pair
from nwsim.analyses.differences import (
    TRAITS,
    UNDECIDED,
    Difference,
    comparable_groups,
    label_by,
    play_paired,
)
from nwsim.analyses.requests import CompareRequest
from nwsim.errors import InputError, Option, unknown
from nwsim.language import msg, tr
from nwsim.quantities import MAX_GAMES
from nwsim.stats import ALPHA, share_of_look
from nwsim.studies.rows import Row
from nwsim.studies.running import Analysis, Study

FIRST_LOOK_GAMES = 500


class CompareAnalysis(Analysis[CompareRequest]):
    NAME, ANSWER = "compare", Comparison
    SHOWS_EXPERIENCE = True

    def __init__(self, request: CompareRequest) -> None:
        super().__init__(request)
        if request.by not in TRAITS:
            raise InputError(unknown(msg("choice"), request.by, TRAITS), Option("by"))
        self.setups = self.plan()
        if not comparable_groups(self.setups, request.by):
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
        return rows, Comparison(
            **study.summary(rows),
            differences=[pair_of(each, rows, by, self.request.margin) for each in differences],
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
        **difference.figures(),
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
    return tr("{by} {by2} needs {needs}.", by=Option("by"), by2=by, needs=needs[by])


ANALYSIS = CompareAnalysis
