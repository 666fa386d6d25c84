"""Setting policies against the first, on the same seeds."""

from collections.abc import Sequence
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any

from nwsim.analysis.differences import UNDECIDED, Difference, play_paired
from nwsim.errors import InputError
from nwsim.quantities import read_rate
from nwsim.runs.plan import Setup
from nwsim.runs.results import Results, Row
from nwsim.runs.simulation import MAX_GAMES, check_room, read_games, read_seed
from nwsim.runs.workers import Workers
from nwsim.stats import ALPHA, share_of_look

if TYPE_CHECKING:
    import pandas as pd

    from nwsim.views.sheet import Sheet

DEFAULT_MARGIN = 0.005
FINEST_MARGIN = 1e-4
FIRST_LOOK_GAMES = 500


class Comparison(Results):
    """`Results`, with the `differences` between its rows."""

    def __init__(
        self,
        rows: Sequence[Row],
        seed: int,
        pairs: Sequence[Difference],
        margin: float,
        looks: bool,
    ) -> None:
        super().__init__(rows, seed)
        self.pairs, self.margin, self.until_decided = tuple(pairs), margin, looks

    @cached_property
    def differences(self) -> "pd.DataFrame":
        """Each policy minus its baseline. The intervals all hold together at 95%."""
        import pandas as pd

        return self._marked(pd.DataFrame(map(self._figures, self.pairs)))

    def as_json(self) -> dict[str, Any]:
        rows = [{**self._figures(p), "heroes": list(p.row.setup.heroes)} for p in self.pairs]
        return {**super().as_json(), "differences": rows, "margin": self.margin}

    def _figures(self, pair: Difference) -> dict[str, Any]:
        low, high = pair.interval
        return {
            **pair.row.labels(),
            "baseline": pair.baseline.setup.team.name,
            "games": pair.games,
            "difference": pair.value,
            "ci_low": low,
            "ci_high": high,
            "verdict": pair.verdict(self.margin),
            "gains": pair.gains.count,
            "losses": pair.losses.count,
            "gained_games": list(pair.gains.examples),
            "lost_games": list(pair.losses.examples),
        }

    def _sheet(self) -> "Sheet":
        from nwsim.views.comparison import comparison_sheet

        return comparison_sheet(self)


def compare_setups(
    setups: Sequence[Setup],
    workers: Workers,
    *,
    games: object = None,
    seed: object = None,
    until_decided: bool = False,
    margin: object = None,
    keep_games: bool = False,
) -> Comparison:
    most, start = read_games(games), read_seed(seed)
    width = DEFAULT_MARGIN if margin is None else read_rate("--margin", margin, FINEST_MARGIN)
    rows = [Row(setup, keep_games) for setup in setups]
    groups: dict[object, list[Row]] = {}
    for row in rows:
        groups.setdefault((row.setup.players, row.setup.heroes, row.setup.variant), []).append(row)
    if len(groups) == len(rows):
        raise InputError("name at least two policies, as in: nwsim compare casual skilled")
    families = [[Difference(row, first) for row in others] for first, *others in groups.values()]
    pairs = [pair for family in families for pair in family]
    for pair in pairs:
        pair.alpha = ALPHA / len(pairs)
    if until_decided:
        for family in families:
            _play_until_decided(family, start, most or MAX_GAMES, width, workers)
    else:
        goal = most or min(setup.team.default_games for setup in setups)
        check_room(rows, [goal] * len(rows))
        play_paired(pairs, start, goal, workers)
    return Comparison(rows, start, pairs, width, until_decided)


def _play_until_decided(
    family: Sequence[Difference], seed: int, most: int, margin: float, workers: Workers
) -> None:
    """Doubles the games between looks. Those with one baseline stop together."""
    alpha = family[0].alpha
    for look in count():
        goal = min(FIRST_LOOK_GAMES << look, most)
        check_room([pair.row for pair in family], [goal] * len(family))
        play_paired(family, seed, goal, workers)
        for pair in family:
            pair.alpha = alpha * share_of_look(look)
        if goal == most or all(pair.verdict(margin) != UNDECIDED for pair in family):
            return
