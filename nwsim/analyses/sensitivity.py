"""What one more and one fewer of each piece is worth, and the other side of each reading."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from nwsim.analyses.differences import Difference, play_paired
from nwsim.analyses.sweep import impossible_cell
from nwsim.box.components import CARDS, HEROES, POWERS, READINGS
from nwsim.errors import InputError
from nwsim.play.setups import Setup
from nwsim.studies.results import Results
from nwsim.studies.study import Study

SHARE_OF_USUAL_GAMES = 0.5


class Nudge(NamedTuple):
    key: str
    change: str  # "more", "fewer" or "flipped"
    settings: dict[str, Any]


def sensitivity(study: Study, bases: Sequence[Setup]) -> Results:
    study.begin("sensitivity", bases)
    base_rows = [study.row(base) for base in bases]
    nudged, impossible = [], []
    for base in base_rows:
        for nudge in nudges(base.setup):
            try:
                row = study.row(base.setup.with_settings(nudge.settings), detailed=False)
            except InputError as error:
                impossible.append(impossible_cell(base.setup, nudge.settings, error))
            else:
                nudged.append((nudge, Difference(row, base)))
    play_paired(study, [pair for _, pair in nudged], study.games_for(bases, SHARE_OF_USUAL_GAMES))
    sensitivities = [
        {
            **pair.row.setup.labels(),
            "key": nudge.key,
            "change": nudge.change,
            **pair.figures(),
            "baseline_row": base_rows.index(pair.baseline),
        }
        for nudge, pair in nudged
    ]
    return study.finish(
        [*base_rows, *(pair.row for _, pair in nudged)],
        {"sensitivities": sensitivities, "impossible": impossible, "base_row_count": len(bases)},
    )


def nudges(setup: Setup) -> Iterator[Nudge]:
    box = setup.box
    own = {hero: box[f"heroes.{hero}.power"] for hero in HEROES}
    absent = {power for hero, power in own.items() if hero not in setup.heroes}
    common = [f"tokens.{power}" for power in POWERS if power not in own.values()]
    for change, by in (("more", 1), ("fewer", -1)):
        for key in (f"cards.{card}" for card in CARDS if card not in absent):
            yield Nudge(key, change, {key: box[key] + by})
        for key in (f"tokens.{power}" for power in POWERS if power not in absent):
            # Every location needs its tokens, so the swap is with the common power that evens out.
            partner = max((other for other in common if other != key), key=lambda k: by * box[k])
            yield Nudge(key, change, {key: box[key] + by, partner: box[partner] - by})
        lives = {key: box[key] + by for key in ("rules.lives", "rules.max_lives")}
        yield Nudge("rules.lives", change, lives)
    for key in (f"readings.{reading}" for reading in READINGS):
        yield Nudge(key, "flipped", {key: not box[key]})
