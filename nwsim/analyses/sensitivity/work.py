"""What one more and one fewer of each piece is worth, and the other side of each reading."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from nwsim.analyses.answers import Impossible
from nwsim.analyses.differences import Difference, play_paired
from nwsim.analyses.requests import SensitivityRequest
from nwsim.analyses.sensitivity.answer import Sensitivity, Worth
from nwsim.box.components import CARDS, HEROES, POWERS, READINGS
from nwsim.errors import InputError
from nwsim.play.setups import Setup
from nwsim.studies.rows import Row
from nwsim.studies.running import Analysis, Study

SHARE_OF_USUAL_GAMES = 0.5


class SmallChange(NamedTuple):
    key: str
    change: str  # "more", "fewer" or "flipped"
    settings: dict[str, Any]


class SensitivityAnalysis(Analysis[SensitivityRequest]):
    NAME, ANSWER = "sensitivity", Sensitivity

    def __init__(self, request: SensitivityRequest) -> None:
        super().__init__(request)
        self.setups = self.plan()
        self._games = self.games_for(self.setups, SHARE_OF_USUAL_GAMES)

    def size(self, setup: Setup) -> tuple[int, int]:
        return 1 + len(list(small_changes(setup))), self._games

    def play(self, study: Study) -> tuple[Sequence[Row], Sensitivity]:
        bases = [study.row(setup) for setup in self.setups]
        tried, impossible = [], []
        for base in bases:
            for small in small_changes(base.setup):
                try:
                    row = study.row(base.setup.with_settings(small.settings), detailed=False)
                except InputError:
                    impossible.append(Impossible.of(base.setup, small.settings, self.translations))
                else:
                    tried.append((small, Difference(row, base)))
        play_paired(study, [pair for _, pair in tried], self._games)
        worths = [
            Worth(
                **pair.row.setup.labels(),
                key=small.key,
                change=small.change,
                **pair.figures(),
                baseline_row=bases.index(pair.baseline),
            )
            for small, pair in tried
        ]
        rows = [*bases, *(pair.row for _, pair in tried)]
        return rows, Sensitivity(
            **study.summary(rows),
            sensitivities=worths,
            impossible=impossible,
            base_row_count=len(bases),
        )


def small_changes(setup: Setup) -> Iterator[SmallChange]:
    box = setup.box
    own = {hero: box[f"heroes.{hero}.power"] for hero in HEROES}
    absent = {power for hero, power in own.items() if hero not in setup.heroes}
    common = [f"tokens.{power}" for power in POWERS if power not in own.values()]
    for change, by in (("more", 1), ("fewer", -1)):
        for key in (f"cards.{card}" for card in CARDS if card not in absent):
            yield SmallChange(key, change, {key: box[key] + by})
        for key in (f"tokens.{power}" for power in POWERS if power not in absent):
            # Every location needs its tokens, so the swap is with the common power that evens out.
            partner = max((other for other in common if other != key), key=lambda k: by * box[k])
            yield SmallChange(key, change, {key: box[key] + by, partner: box[partner] - by})
        lives = {key: box[key] + by for key in ("rules.lives", "rules.max_lives")}
        yield SmallChange("rules.lives", change, lives)
    for key in (f"readings.{reading}" for reading in READINGS):
        yield SmallChange(key, "flipped", {key: not box[key]})


ANALYSIS = SensitivityAnalysis
