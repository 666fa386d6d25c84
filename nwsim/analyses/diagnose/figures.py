"""The figures of a diagnosis. Lives are means a game."""

from typing import Any

import msgspec

from nwsim.studies.summary import Data, Labels, RowFigures

IDLE_CARD = "idle_card"


class Killer(Data):
    powers: list[str]  # those that the monster still shows
    lives: float
    risk: float  # that a throw at it costs a life


class Danger(Data):
    to_misses: float
    to_skulls: float
    to_one_power: float  # misses at a monster that shows only one
    by_space: list[float]
    killers: list[Killer]
    to_abilities: float = 0.0


class Tension(Data):
    """Its lists go by stages, from the start of a game to its last turn."""

    games: int
    start: float
    in_wins: list[list[float]]  # the three quartiles of the chance
    in_losses: list[list[float]]
    decided: list[float]  # the share of the games
    median_decided: float  # how far into the game
    comebacks: float  # the share of the wins
    forecast_error: float  # the mean gap between a chance and how often such games were won


class Luck(Data):
    """Shares of the variance of the result."""

    step_die: float
    power_dice: float
    cards: float
    monsters: float


class Stalling(Data):
    """`skilled`, against the same team when it heads straight for the nearest fight."""

    quiet_share: float  # of its turns, those without a fight
    direct_quiet_share: float
    win_rate: float
    direct_win_rate: float
    is_flagged: bool
    quiet_spell: float | None = None  # its median; older studies lack it


class Diagnosis(Labels):
    row: int
    danger: Danger
    dial: list[float]  # the win rates of `family`, from no skill to all
    skill_share: float  # of the variance of the result, among tables all along the dial
    stalling: Stalling
    tension: Tension | None = None  # None if nearly all games end alike
    luck: Luck | None = None


class Worth(Labels):
    """How much more the team wins with a hero or a kind of card than without."""

    row: int
    piece: str
    kind: str  # "hero" or "card"
    count: int
    difference: float
    ci_low: float
    ci_high: float
    instead: str | None = None  # the hero who plays in its place, if any does


class Change(Labels):
    """A version of the box, against the first that the same team plays."""

    row: int
    baseline_row: int
    difference: float
    ci_low: float
    ci_high: float


class Finding(Data):
    """How far the worst row of one check is beyond its limit, with the 95% interval."""

    excess: float
    low: float
    high: float
    rows: list[int]  # those clearly beyond it, worst first, or else the worst

    @property
    def is_problem(self) -> bool:
        return self.low > 0

    @property
    def is_fine(self) -> bool:
        return self.high <= 0

    def effect_of(self, after: "Finding") -> str:
        """What a change does to it. Empty if it is a problem neither before nor after."""
        if not self.is_problem:
            return "brings" if after.is_problem else ""
        if after.is_fine:
            return "cures"
        if after.excess < self.low and after.high < self.excess:
            return "eases"
        return "worsens" if after.excess > self.high and after.low > self.excess else "leaves"


class Checkup(Data):
    """All that was played to check one version of a box. The first three lists run in step."""

    results: list[RowFigures]  # of the table
    strong: list[RowFigures]
    direct: list[RowFigures]  # strong play that heads straight for each fight
    teams: list[RowFigures]  # each without one hero; none if the heroes differ only in name
    findings: dict[str, Finding]  # by check


class Remedy(Data, kw_only=True):
    text: str = ""
    set: dict[str, Any]  # all that differs from the owner's box
    win_rate: float  # with the problem's players
    minutes: float
    checkup: Checkup


class Problem(Data, kw_only=True):
    kind: str
    text: str = ""
    players: int  # the count that has it worst
    remedy: Remedy | None
    check: str  # as its kind, but it tells the two sorts of unfairness apart
    worths: list[Worth] = msgspec.field(default_factory=list)  # of the idle cards
