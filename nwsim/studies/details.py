"""Beyond the win rate: from the sums over watched games to figures."""

from collections.abc import Sequence

import numpy as np

from nwsim.box.components import CARDS
from nwsim.engine.state import OUTCOMES
from nwsim.engine.watching import Sums, padded
from nwsim.studies.rows import Tally
from nwsim.studies.summary import Course, Detail, RowFigures


def detail_of(tallied: tuple[int, Tally, Sequence[str]]) -> Detail:
    """From a row's number, the tally of its watched games, and its heroes."""
    row, tally, heroes = tallied
    sums, games, spread = tally.sums or {}, tally.games, tally.distributions

    def by_turn(name: str) -> list[float]:
        return (padded(sums[name], 1 + len(running))[1:] / running).round(3).tolist()

    running = sums["course_games"][1:]
    return Detail(
        row=row,
        close_wins=sums["close_wins"].item(),
        deaths_by_skull=sums["deaths_by_skull"].item(),
        cards=_means(sums, "card_", CARDS, games),
        heroes=_means(sums, "hero_", heroes, games),
        course=Course(running.tolist(), by_turn("course_lives"), by_turn("course_pile")),
        lengths=dict(zip(OUTCOMES, sums["lengths"].T.tolist(), strict=True)),
        wins_by_lives=np.trim_zeros(sums["wins_by_lives"], "b").tolist(),
        wins_by_pile=np.trim_zeros(sums["wins_by_pile"], "b").tolist(),
        distributions=spread.by_ending() if spread else {},
        pace=spread.pace if spread else None,
    )


def _means(
    sums: Sums, prefix: str, names: Sequence[str], games: int
) -> dict[str, dict[str, float]]:
    columns = {
        name.removeprefix(prefix): (padded(totals, len(names)) / games).tolist()
        for name, totals in sums.items()
        if name.startswith(prefix)
    }
    return {
        name: {column: means[number] for column, means in columns.items()}
        for number, name in enumerate(names)
    }


def loss_causes(row: RowFigures, detail: Detail) -> dict[str, int]:
    """How many games did not end in a win, by cause."""
    others = row.outcomes["all_dead"] - detail.deaths_by_skull
    has_missed = any(means["lives_to_misses"] for means in detail.heroes.values())
    return {
        "miss": others if has_missed else 0,
        "skull": detail.deaths_by_skull,
        "pile": row.outcomes["out_of_cards"],
        "no lives": 0 if has_missed else others,
        "stalled": row.outcomes["stalled"],
    }


def share_of_work(detail: Detail) -> dict[str, float]:
    """Each hero's part of the tokens removed, by its dice and by cards from its hand."""
    work = {
        hero: means["tokens_by_dice"] + means["tokens_by_cards"]
        for hero, means in detail.heroes.items()
    }
    return {hero: tokens / (sum(work.values()) or 1) for hero, tokens in work.items()}


def length_quantile(detail: Detail, share: float) -> int:
    played = np.cumsum(np.sum(list(detail.lengths.values()), axis=0))
    return int(np.searchsorted(played, share * played[-1]))
