"""Easy, normal and hard for each player count, with as many rules in common as can be."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from nwsim.ai.policy import Team
from nwsim.ai.teams import team_for
from nwsim.analyses.balance import SEARCH_GAMES, bases_of
from nwsim.analyses.balance.goals import SEARCH_SEED_BIT, Goal, read_limits
from nwsim.analyses.balance.mix_search import MixSearch
from nwsim.analyses.balance.rule_answers import own_values, values_before
from nwsim.analyses.levels.sheet import NAMES, Level, Levels
from nwsim.analyses.requests import LevelsRequest
from nwsim.box.variants import differences
from nwsim.errors import InputError, Option, quote
from nwsim.language import tr
from nwsim.quantities import read_points, read_rate
from nwsim.studies.rows import Row
from nwsim.studies.running import Analysis, Study
from nwsim.user_files import SHEET_PAGE, check_output

DEFAULT_TARGETS, DEFAULT_POINTS = "85%,65%,40%", 0.03
DEFAULT_MINUTES, DEFAULT_DEAD = 45, 6
SHARE_IN_SEARCH = 0.4  # of the games that confirm a level
SKILLS, SKILL_STEP = np.linspace(0, 1, 11), 0.2
OTHER_TABLE_GAMES, GAMES_A_SKILL = 2_000, 360


class LevelsAnalysis(Analysis[LevelsRequest]):
    NAME, ANSWER = "levels", Levels
    TAKES_ONE_BOX = SHOWS_EXPERIENCE = True

    def __init__(self, request: LevelsRequest) -> None:
        super().__init__(request)
        if request.sheet is not None:
            check_output(request.sheet, SHEET_PAGE)
        self._goals, self.setups = _read_goals(request), bases_of(self, "casual")
        if len({base.players for base in self.setups}) < len(self.setups):
            raise InputError(tr("levels takes one party for each player count."), Option("heroes"))
        first, targets = self._goals[0], [goal.target for goal in self._goals]
        self.choices = {"targets": targets, "tolerance": first.tolerance, **first.limits}

    def play(self, study: Study) -> tuple[Sequence[Row], Levels]:
        games = self.request.games or min(SEARCH_GAMES, self.setups[0].default_games)
        named = [
            (name, goal) for name, goal in zip(NAMES, self._goals, strict=True) for _ in self.setups
        ]
        rows, tried = self._search(study, [goal for _, goal in named], games)
        few = min(games, OTHER_TABLE_GAMES)
        others = _other_tables(study, rows, min(max(games // len(SKILLS), 1), GAMES_A_SKILL))
        flat = [row for pair in others for row in pair]
        study.play(flat, [min(few, max(row.setup.default_games // len(rows), 1)) for row in flat])
        first = self._goals[0]
        assert first.max_minutes is not None and first.max_dead is not None
        return rows, Levels(
            **study.summary(rows),
            levels=[
                self._level(name, goal, row, other)
                for (name, goal), row, other in zip(named, rows, others, strict=True)
            ],
            tolerance=first.tolerance,
            max_minutes=first.max_minutes,
            max_dead=first.max_dead,
            max_quiet=first.max_quiet,
            policy=self.setups[0].team.name,
            candidates_tried=tried,
            own_box=own_values(self.plain_box),
        )

    def _search(self, study: Study, goals: Sequence[Goal], games: int) -> tuple[list[Row], int]:
        """The search picks its plan partly for its luck, so that then plays games it never saw."""
        most, seed = max(int(SHARE_IN_SEARCH * games), 1), self.request.seed ^ SEARCH_SEED_BIT
        search = MixSearch(study, self.setups, self._goals, most, seed)
        fresh: dict[tuple[int, int, int], Row] = {}
        confirmed = []
        for (plan,) in search.run(1):
            keys = [(n, *each) for n, each in enumerate(search.by_base(plan.mixes))]
            fresh |= {key: study.row(search.setup(*key[1:])) for key in keys if key not in fresh}
            rows = [fresh[key] for key in keys]
            study.play(rows, games)
            pairs = [(goal, [row]) for goal, row in zip(goals, rows, strict=True)]
            misses = [goal.distance(own) for goal, own in pairs if goal.unmet(own)]
            is_over = any(goal.overruns(own) for goal, own in pairs)
            is_off = any("target" in goal.unmet(own) for goal, own in pairs)
            confirmed.append(((is_over and is_off, max(misses, default=0)), rows))
            if not misses:
                break
            for key in keys:
                search.tell(key[1], key[2], fresh[key])
        return min(confirmed, key=lambda each: each[0])[1], len(search.rates_tried())

    def _level(self, name: str, goal: Goal, row: Row, others: Sequence[Row]) -> Level:
        assert goal.target is not None
        changed = differences(row.setup.box.values, self.plain_box.values)
        return Level(
            name=name,
            target=goal.target,
            players=row.setup.players,
            set=changed,
            was=values_before(changed, self.plain_box),
            reached=not goal.unmet([row]),
            unmet=goal.unmet([row]),
            results=[row.figures()],
            other_policies=[each.figures() for each in others],
        )


def _other_tables(study: Study, rows: Sequence[Row], games: int) -> list[list[Row]]:
    rates: list[dict[int, float]] = [{} for _ in rows]  # by their place in SKILLS
    while due := [
        (own, place, Row(replace(row.setup, team=_family(SKILLS[place]))))
        for row, own in zip(rows, rates, strict=True)
        if (place := _next_skill(own, row.tally.win_rate)) is not None
    ]:
        study.play([family for *_, family in due], games)
        for own, place, family in due:
            own[place] = family.tally.win_rate
    return [
        [Row(replace(row.setup, team=team)) for team in _weaker_and_stronger(row, own)]
        for row, own in zip(rows, rates, strict=True)
    ]


def _next_skill(rates: Mapping[int, float], wanted: float) -> int | None:
    """Halves the range of skills in which the wanted win rate lies, as long as it can."""
    low = max((place for place in rates if rates[place] < wanted), default=-1)
    high = min((place for place in rates if rates[place] >= wanted), default=len(SKILLS))
    return (low + high) // 2 if high - low > 1 else None


def _weaker_and_stronger(row: Row, rates: Mapping[int, float]) -> list[Team]:
    """Families on either side of the one that wins this row as often as its own team does."""
    places = sorted(rates)
    rising = np.maximum.accumulate([rates[place] for place in places])
    skill = round(float(np.interp(row.tally.win_rate, rising, SKILLS[places])), 1)
    weaker = _family(max(skill - SKILL_STEP, 0)) if skill > 0 else team_for("novice")
    return [weaker, _family(min(skill + SKILL_STEP, 1))] if skill < 1 else [weaker]


def _family(skill: float) -> Team:
    return team_for(f"family:skill={skill:.2g}")


def _read_goals(request: LevelsRequest) -> list[Goal]:
    option, given = Option("targets"), request.targets or DEFAULT_TARGETS
    # Only beside a semicolon, a space or a percent sign can a comma be a decimal one.
    between = r"[;\s]+" if re.search(r";|\d,\d\S*\s", given) else r"[,\s]+"
    pieces = re.split("(?<=%)" if given.count("%") == len(NAMES) else between, given)
    parts = [part for piece in pieces if (part := piece.strip(",; \t"))]
    if len(parts) != len(NAMES):
        raise InputError(
            tr("give three win rates, as in 85%,65%,40%, not {given}.", given=quote(given)), option
        )
    targets = [read_rate(option, part) for part in parts]
    if not targets[0] > targets[1] > targets[2]:
        raise InputError(tr("easy comes first, so each must be lower than the one before."), option)
    tolerance = DEFAULT_POINTS if request.tolerance is None else request.tolerance
    minutes, dead, quiet = read_limits(request)
    return [
        Goal(
            target,
            read_points(Option("tolerance"), tolerance),
            minutes or DEFAULT_MINUTES,
            DEFAULT_DEAD if dead is None else dead,
            quiet,
        )
        for target in targets
    ]


ANALYSIS = LevelsAnalysis
