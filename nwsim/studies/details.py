"""Beyond the win rate: a watched row's counts as figures, and those as DataFrames."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from nwsim.box.components import CARDS
from nwsim.engine import watching
from nwsim.engine.state import OUTCOMES
from nwsim.engine.watching import CARD_COUNTS, HERO_COUNTS, Counts
from nwsim.jit import Ints

if TYPE_CHECKING:
    import pandas as pd

Record = dict[str, Any]


def details_of(row: int, words: Ints, heroes: Sequence[str], games: int) -> Record:
    counts = Counts(words)
    course = counts.course[1:][counts.course[1:, watching.GAMES] > 0]
    running = course[:, watching.GAMES]
    longest = int(np.flatnonzero(counts.lengths.any(axis=1))[-1])
    return {
        "row": row,
        "close_wins": counts.close_wins,
        "deaths_by_skull": counts.deaths_by_skull,
        "cards": _means(CARDS, CARD_COUNTS, counts.cards / games),
        "heroes": _means(heroes, HERO_COUNTS, counts.heroes[: len(heroes)] / games),
        "course": {
            "games": running.tolist(),
            "lives": (course[:, watching.LIVES] / running).round(3).tolist(),
            "pile": (course[:, watching.PILE] / running).round(3).tolist(),
        },
        "lengths": dict(zip(OUTCOMES, counts.lengths[: longest + 1].T.tolist(), strict=True)),
        "wins_by_lives": np.trim_zeros(counts.wins_by_lives, "b").tolist(),
        "wins_by_pile": np.trim_zeros(counts.wins_by_pile, "b").tolist(),
    }


def _means(names: Sequence[str], columns: Sequence[str], table: Any) -> Record:
    return {
        name: dict(zip(columns, line, strict=True))
        for name, line in zip(names, table.tolist(), strict=True)
    }


def share_of_work(detail: Record) -> dict[str, float]:
    """Each hero's part of the tokens removed, by its dice and by cards from its hand."""
    work = {
        hero: means["tokens_by_dice"] + means["tokens_by_cards"]
        for hero, means in detail["heroes"].items()
    }
    return {hero: tokens / (sum(work.values()) or 1) for hero, tokens in work.items()}


def length_quantile(detail: Record, share: float) -> int:
    played = np.cumsum(np.sum(list(detail["lengths"].values()), axis=0))
    return int(np.searchsorted(played, share * played[-1]))


class Details:
    """DataFrames, each with a column `row` that is an index of the summary."""

    def __init__(self, details: Sequence[Record]) -> None:
        self._details = details

    @property
    def cards(self) -> "pd.DataFrame":
        """How often a game each card is drawn, played, played for another hero, and discarded."""
        return self._frame(lambda d: ({"card": k, **means} for k, means in d["cards"].items()))

    @property
    def heroes(self) -> "pd.DataFrame":
        """Each hero's means a game, and its share of all tokens removed."""
        return self._frame(
            lambda d: (
                {"hero": k, **d["heroes"][k], "share": s} for k, s in share_of_work(d).items()
            )
        )

    @property
    def course(self) -> "pd.DataFrame":
        """As each turn begins: the games still going, and their mean lives and pile."""
        return self._frame(lambda d: _numbered(d["course"], "turn", 1))

    @property
    def lengths(self) -> "pd.DataFrame":
        """How many games ended after each number of turns, by outcome."""
        return self._frame(lambda d: _numbered(d["lengths"], "turns", 0))

    @property
    def endings(self) -> "pd.DataFrame":
        """How many wins were close, and how many teams lost their last life to a skull."""
        return self._frame(lambda d: [{k: d[k] for k in ("close_wins", "deaths_by_skull")}])

    def _frame(self, lines_of: Any) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(
            {"row": d["row"], **line} for d in self._details for line in lines_of(d)
        )


def _numbered(columns: Record, name: str, first: int) -> Iterable[Record]:
    for number, values in enumerate(zip(*columns.values(), strict=True), first):
        yield {name: number, **dict(zip(columns, values, strict=True))}
