"""The search for a remedy: a few house rules that cure one problem and harm the game least.

Every single change is played. A remedy then grows by the changes that would help most if their
effects added up. The hopeful ones must prove themselves on more and more games.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from nwsim.analyses.balance.changes import (
    ability_groups,
    family_groups,
    hero_groups,
    one_party_groups,
)
from nwsim.analyses.diagnose.checks import Version, play_versions, teams_of
from nwsim.analyses.diagnose.figures import Finding
from nwsim.box.variants import Values
from nwsim.errors import InputError
from nwsim.play.setups import Setup
from nwsim.studies.running import Study

MOST_CHANGES = 3
# How many candidates go on for one problem, and with what share of the games that confirm one.
RACE = ((14, 0.02), (6, 0.08), (3, 0.3))
FEWEST_GAMES, STRONG_SHARE = 100, 0.25
# How far within its limit a remedy aims, as an excess. For a game that is too hard, that is 55%.
MARGINS = {
    **{"too_hard": 0.8, "too_easy": 1.1, "too_long": 0.5, "dead_time": 0.35, "stalling": 0.1},
    **{"unfair_players": 0.3, "unfair_heroes": 0.3},
}
# Costs, where another problem that stays costs its excess.
SHORT_OF_AIM, NOT_CURED, PER_BURDEN, HARM = 4.0, 3.0, 0.7, 3.0

Choice = frozenset[tuple[int, int]]  # of (group, change)
Excess = Mapping[str, float]  # by check
NO_CHANGE: Choice = frozenset()


class RemedySearch:
    def __init__(
        self,
        study: Study,
        bases: Sequence[Setup],
        before: Mapping[str, Finding],
        games: int,
        seed: int,
    ) -> None:
        self._study, self._bases, self._games, self._seed = study, bases, games, seed
        self._groups = [*family_groups(bases), *ability_groups(bases)]
        if before["unfair_players"].is_problem:
            self._groups += one_party_groups(bases)
        if before["unfair_heroes"].is_problem:
            self._groups += hero_groups(teams_of(bases))
        self._versions: dict[Choice, Version | None] = {}  # None if it cannot be played
        self._excess: dict[Choice, Excess] = {NO_CHANGE: _excess_of(before)}
        self._games_of: dict[Choice, int] = {}
        singles = (
            frozenset({(number, change)})
            for number, group in enumerate(self._groups)
            for change in range(len(group.changes))
        )
        self._singles = self._play(singles, RACE[0][1])

    @property
    def tried(self) -> int:
        return len(self._games_of)

    def best_for(self, check: str) -> Values:
        """Empty if it is best to change nothing."""
        leaders = self._race(self._singles, check)
        for _ in range(MOST_CHANGES - 1):
            hopes = {choice: hope for each in leaders for choice, hope in self._grown(each, check)}
            grown = self._play(sorted(hopes, key=hopes.__getitem__)[: RACE[0][0]], RACE[0][1])
            before, leaders = leaders, self._race([*leaders, *grown], check)
            if leaders == before:
                break
        return self._settings(self._ranked([NO_CHANGE, *leaders], check)[0])

    def _grown(self, choice: Choice, check: str) -> Iterator[tuple[Choice, float]]:
        """With one change more, and the cost that it may then have."""
        used = {group for group, _ in choice}
        own, before = self._excess[choice], self._excess[NO_CHANGE]
        for single in self._singles if len(choice) < MOST_CHANGES else ():
            if all(group not in used for group, _ in single):
                added = {
                    name: own[name] + e - before[name] for name, e in self._excess[single].items()
                }
                yield choice | single, self._cost(choice | single, added, check)

    def _race(self, choices: Sequence[Choice], check: str) -> list[Choice]:
        for most, share in RACE[1:]:
            choices = self._play(self._ranked(choices, check)[:most], share)
        return self._ranked(choices, check)

    def _ranked(self, choices: Iterable[Choice], check: str) -> list[Choice]:
        costs = {each: self._cost(each, self._excess[each], check) for each in choices}
        return sorted(costs, key=costs.__getitem__)

    def _cost(self, choice: Choice, excess: Excess, check: str) -> float:
        before = self._excess[NO_CHANGE]
        cost = PER_BURDEN * sum(self._groups[g].changes[n].burden for g, n in sorted(choice))
        cost += SHORT_OF_AIM * max(excess[check] + MARGINS[check], 0)
        cost += NOT_CURED * (excess[check] > 0)
        for name in (name for name in excess if name != check):
            cost += max(excess[name], 0) + HARM * max(excess[name] - max(before[name], 0), 0)
        return cost

    def _settings(self, choice: Choice) -> Values:
        changes = (self._groups[group].changes[n] for group, n in sorted(choice))
        return {key: value for change in changes for key, value in change.settings.items()}

    def _play(self, choices: Iterable[Choice], share: float) -> list[Choice]:
        """Returns those that can be played."""
        games = max(int(share * self._games), min(FEWEST_GAMES, self._games))
        versions = {choice: found for choice in choices if (found := self._version(choice))}
        due = {c: each for c, each in versions.items() if self._games_of.get(c, 0) < games}
        strong = max(int(STRONG_SHARE * games), 1)
        play_versions(self._study, due.values(), games, strong, self._seed)
        for choice, version in due.items():
            self._games_of[choice], self._excess[choice] = games, _excess_of(version.findings())
        return list(versions)

    def _version(self, choice: Choice) -> Version | None:
        if choice not in self._versions:
            try:
                self._versions[choice] = Version.of(self._bases, self._settings(choice))
            except InputError:  # changes that can each be played need not go together
                self._versions[choice] = None
        return self._versions[choice]


def _excess_of(findings: Mapping[str, Finding]) -> Excess:
    """A check with nothing to compare counts as just within its aim, so that excesses add up."""
    return {name: each.excess if each.rows else -MARGINS[name] for name, each in findings.items()}
