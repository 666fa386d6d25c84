"""What a run found."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from nwsim.engine.jit import Ints
from nwsim.engine.loop import COLUMNS
from nwsim.engine.state import OUTCOMES
from nwsim.runs.plan import Setup
from nwsim.runs.tally import Tally

if TYPE_CHECKING:
    import pandas as pd

    from nwsim.views.sheet import Sheet


class Row:
    """One set-up and its games, from game 0 on."""

    def __init__(self, setup: Setup, keeps_games: bool) -> None:
        self.setup, self.keeps_games = setup, keeps_games
        self.tally = Tally()
        self._records: list[Ints] = []

    def add(self, records: Ints) -> None:
        self.tally.add(records)
        if self.keeps_games:
            self._records.append(records)

    def records(self) -> Ints:
        return np.concatenate(self._records)

    def labels(self) -> dict[str, Any]:
        """What tells this row from the others, in a form that suits a table."""
        setup = self.setup
        return {
            "players": setup.players,
            "heroes": ",".join(setup.heroes),
            "variant": setup.variant,
            "policy": setup.team.name,
        }

    def figures(self) -> dict[str, Any]:
        tally = self.tally
        return {
            "games": tally.games,
            "wins": tally.wins,
            "win_rate": tally.win_rate,
            "ci_low": tally.interval[0],
            "ci_high": tally.interval[1],
            "mean_turns": tally.turns / tally.games,
            "mean_monsters_defeated": tally.monsters_defeated / tally.games,
        }

    def as_json(self) -> dict[str, Any]:
        return {
            **self.labels(),
            "heroes": list(self.setup.heroes),
            "set": dict(self.setup.settings),
            **self.figures(),
            "outcomes": dict(zip(OUTCOMES, self.tally.outcomes, strict=True)),
        }


class Results:
    """The figures of a run: `summary`, `games`, `seed` and `assumed`."""

    def __init__(self, rows: Sequence[Row], seed: int) -> None:
        self.rows, self.seed = tuple(rows), seed

    @property
    def assumed(self) -> tuple[str, ...]:
        """The keys of the box whose values are guesses, not facts about the real game."""
        return tuple(dict.fromkeys(key for row in self.rows for key in row.setup.box.assumed))

    @cached_property
    def summary(self) -> "pd.DataFrame":
        """One row for each set-up. Rates are fractions, and the last three columns are counts."""
        import pandas as pd

        return self._marked(
            pd.DataFrame(
                {
                    **row.labels(),
                    "set": dict(row.setup.settings),
                    **row.figures(),
                    **dict(zip(OUTCOMES[1:], row.tally.outcomes[1:], strict=True)),
                }
                for row in self.rows
            )
        )

    @cached_property
    def games(self) -> "pd.DataFrame":
        """One row for each game. `row` is its set-up's index in `summary`."""
        import pandas as pd

        if not all(row.keeps_games for row in self.rows):
            raise ValueError("the games were not kept: run again with keep_games=True")
        counts = [row.tally.games for row in self.rows]
        row_numbers = np.repeat(np.arange(len(counts)), counts)
        labels = pd.DataFrame(row.labels() for row in self.rows)
        labels = labels.astype({name: "category" for name in labels if name != "players"})
        games = labels.iloc[row_numbers].reset_index(names="row")
        games["game"] = np.concatenate([np.arange(count) for count in counts])
        records = np.concatenate([row.records() for row in self.rows])
        for column, name in enumerate(COLUMNS):
            games[name] = records[:, column].astype(np.int64)  # a user's sums must not overflow
        games["outcome"] = pd.Categorical.from_codes(games["outcome"], pd.Index(OUTCOMES))
        return self._marked(games)

    def as_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        rows = [row.as_json() for row in self.rows]
        return {"results": rows, "seed": self.seed, "assumed": list(self.assumed)}

    def _marked(self, frame: "pd.DataFrame") -> "pd.DataFrame":
        frame.attrs.update(seed=self.seed, assumed=self.assumed)
        return frame

    def _sheet(self) -> "Sheet":
        from nwsim.views.win_rates import win_rate_sheet

        return win_rate_sheet(self)

    def __repr__(self) -> str:
        from nwsim.views.terminal import as_text

        return as_text(self._sheet())

    def _repr_html_(self) -> str:
        from nwsim.views.notebook import as_html

        return as_html(self._sheet())
