"""The problems and their remedies in words. Every sentence is made from stored figures."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from nwsim.analyses.balance.rule_answers import (
    by_party,
    experience_of,
    minutes_of_a_win,
    parties_text,
)
from nwsim.analyses.diagnose import checks
from nwsim.analyses.diagnose.figures import IDLE_CARD, Checkup, Problem, Remedy, Worth
from nwsim.analyses.diagnose.heroes import Member, how_they_differ
from nwsim.box.components import HEROES
from nwsim.box.contents import Box, lay_over
from nwsim.box.layers import settings_layer
from nwsim.language import alternatives, counted, listing, msg, tr
from nwsim.studies.summary import RowFigures
from nwsim.views.experience import DEAD_SPELL, QUIET_SPELL, pace_note
from nwsim.views.house_rules import HouseRule, explanations, house_rules
from nwsim.views.names import box_name, policy_name, settings_text
from nwsim.views.rows import party_text
from nwsim.views.sheet import Sheet, Table
from nwsim.views.wording import card_text, hero_text, percent

# For each check: the words that open its problem, and those for it within a sentence.
NAMES = {
    "too_hard": (msg("Too hard"), msg("the low win rate")),
    "too_easy": (msg("Too easy"), msg("the high win rate")),
    "too_long": (msg("Too long"), msg("the overlong games")),
    "dead_time": (msg("Dead time"), msg("the dead time")),
    "stalling": (msg("Stalling pays"), msg("the stalling")),
    "unfair_players": (msg("Unfair between player counts"), msg("the gap between player counts")),
    "unfair_heroes": (msg("Unfair between heroes"), msg("the gap between heroes")),
    IDLE_CARD: (msg("Idle cards"), msg("the idle cards")),
}
_EFFECTS = {
    "cures": msg("It also cures {problems}."),
    "eases": msg("It eases {problems}."),
    "leaves": msg("It does not clearly change {problems}."),
    "worsens": msg("It worsens {problems}."),
    "brings": msg("It brings a new problem: {problems}."),
}


class Advice(NamedTuple):
    """One problem, as a terminal and a page show it."""

    problem: str
    remedy: str
    outcome: str  # empty without a remedy


@dataclass(frozen=True)
class Wording:
    problems: Sequence[Problem]
    before: Checkup
    boxes: Sequence[Box]  # for the checkup's results
    tried: int

    def heading(self) -> str:
        rows = self.before.results
        settings = settings_text({k: v for row in rows for k, v in row.set.items()})
        box = ", ".join(filter(None, [box_name(rows[0].variant), settings]))
        if self.problems:
            text = msg("The problems of {box}, for {policy} play, worst first:")
        else:
            text = msg("No problem was found in {box}, for {policy} play.")
        return tr(text, box=box, policy=policy_name(rows[0].policy))

    def advice(self) -> Iterator[Advice]:
        for number, problem in enumerate(self.problems, 1):
            text, remedy = self.problem_text(problem), problem.remedy
            if remedy is None:
                yield Advice(text, tr("No remedy was found that clearly helps."), "")
            elif (first := self._number_of(remedy)) < number:
                rules = tr("Remedy: the same as for problem {number}.", number=first)
                yield Advice(text, rules, self._outcome(problem, remedy)[0])
            else:
                rules = tr("Remedy: {rules}", rules=parties_text(self._rules(remedy)))
                yield Advice(text, rules, " ".join(self._outcome(problem, remedy)))

    def problem_text(self, problem: Problem) -> str:
        check, finding = problem.check, self.before.findings[problem.check]
        if check == IDLE_CARD:
            figures = _idle_cards(problem.worths)
        else:
            figures = _FIGURES[check](self.before, finding.rows)
        text = tr("{problem}: {figures}.", problem=tr(NAMES[check][0]), figures=figures)
        return " ".join([text, *self._why_heroes_differ()] if check == "unfair_heroes" else [text])

    def remedy_text(self, problem: Problem, remedy: Remedy) -> str:
        """All of it, to stand alone."""
        rules = self._rules(remedy)
        follows = explanations(rule for own in rules.values() for rule in own)
        return " ".join([parties_text(rules), *follows, *self._outcome(problem, remedy)])

    def others(self) -> list[str]:
        """What is no leading problem, and yet not known to be in order."""
        listed, findings = {problem.check for problem in self.problems}, self.before.findings
        rest = [check for check in findings if check not in listed and not findings[check].is_fine]
        milder = [check for check in rest if findings[check].is_problem]
        unclear = [check for check in rest if check not in milder]
        kinds = (
            (msg("Found too, but milder: {problems}."), milder),
            (msg("These games cannot tell if there is a problem with {problems}."), unclear),
        )
        return [tr(text, problems=_named(found)) for text, found in kinds if found]

    def table(self) -> Sheet:
        """The game as it is, and with each remedy."""
        versions = {tr("as it is"): self.before} | {
            tr("remedy {number}", number=self._number_of(problem.remedy)): problem.remedy.checkup
            for problem in self.problems
            if problem.remedy
        }
        columns: dict[str, Callable[[RowFigures, RowFigures], str]] = {
            tr("win rate"): lambda row, _: percent(row.win_rate, 0),
            tr("minutes"): lambda row, _: f"{experience_of(row).minutes.median:.0f}",
            tr("minutes if won"): lambda row, _: _whole(minutes_of_a_win(row)),
            tr("dead spell"): lambda row, _: f"{experience_of(row).dead_spell.p90:.0f}",
            tr("quiet spell, strong play"): lambda _, s: _whole(
                experience_of(s).quiet_spell.median
            ),
        }
        lines = [
            {" ": name}
            | {h: " / ".join(map(cell, each.results, each.strong)) for h, cell in columns.items()}
            for name, each in versions.items()
        ]
        parties = " / ".join(party_text(row, self.before.results) for row in self.before.results)
        return [tr("With {parties}:", parties=parties), Table(lines, 1)]

    def rule_notes(self) -> list[str]:
        """What the remedies leave unsaid, each thing once."""
        remedies = (self._rules(problem.remedy) for problem in self.problems if problem.remedy)
        return explanations(rule for each in remedies for own in each.values() for rule in own)

    def table_note(self) -> str:
        text = tr("The dead spell holds for 9 games in 10, and the other lengths are medians.")
        pace = pace_note(row.pace for row in self.before.results)
        return " ".join([tr(DEAD_SPELL), tr(QUIET_SPELL), text, pace])

    def methods(self) -> list[str]:
        limits = tr(
            "A problem is a figure that is clearly beyond its limit: a win rate of {least} to "
            "{most}, {minutes} minutes for the median game or win, a dead spell of {dead}, a "
            "quiet spell of {quiet} where waiting pays, and a gap of {gap:g} points.",
            least=percent(checks.LEAST_RATE, 0),
            most=percent(checks.MOST_RATE, 0),
            minutes=checks.MOST_MINUTES,
            dead=checks.MOST_DEAD,
            quiet=checks.MOST_QUIET,
            gap=100 * checks.MOST_GAP,
        )
        search = tr(
            "Of {tried} sets of rules, the remedies played {games:,} fresh games a row, and "
            "{strong:,} with strong play. Each remedy was played alone, not with the others.",
            tried=self.tried,
            games=self.before.results[0].games,
            strong=self.before.strong[0].games,
        )
        return [limits, search] if self.tried else [limits]

    def _number_of(self, remedy: Remedy) -> int:
        """That of the first problem that has it."""
        sets = [problem.remedy and problem.remedy.set for problem in self.problems]
        return 1 + sets.index(remedy.set)

    def _rules(self, remedy: Remedy) -> dict[str, list[HouseRule]]:
        """A rule about a hero is said for every party, since teams with that hero were played."""
        games = {}
        for row, box in zip(self.before.results, self.boxes, strict=True):
            played = lay_over(box, settings_layer(remedy.set).for_heroes(len(row.heroes))).values
            own, everyones = (house_rules(played, box.values, h) for h in (row.heroes, box.heroes))
            games[tuple(row.heroes)] = [
                *(rule for rule in own if not _is_about_a_hero(rule)),
                *filter(_is_about_a_hero, everyones),
            ]
        return by_party(games)

    def _outcome(self, problem: Problem, remedy: Remedy) -> list[str]:
        """What it does to its own problem, and then to the others."""
        check, after = problem.check, remedy.checkup
        effects = {
            name: self.before.findings[name].effect_of(finding)
            for name, finding in after.findings.items()
        }
        if check == IDLE_CARD:
            own = tr("Then {figures}.", figures=_win_rates(after, range(len(after.results))))
        else:
            if effects.pop(check) == "cures":
                text = msg("That cures it: {figures}.")
            elif after.findings[check].is_problem:
                text = msg("That eases it, but does not cure it: {figures}.")
            else:
                text = msg("That brings it close to its limit: {figures}.")
            rows = after.findings[check].rows if check.startswith("unfair") else None
            figures = _FIGURES[check](after, range(len(after.results)) if rows is None else rows)
            own = tr(text, figures=figures)
        others = (
            tr(text, problems=_named(found))
            for effect, text in _EFFECTS.items()
            if (found := [name for name in effects if effects[name] == effect])
        )
        return [own, *others]

    def _why_heroes_differ(self) -> list[str]:
        rows = self.before.findings["unfair_heroes"].rows[:2]
        worse, better = (self.before.teams[n].heroes for n in rows)
        box = self.boxes[
            checks.nearest_in_size([r.heroes for r in self.before.results], len(worse))
        ]
        strong, weak = (
            Member(next(hero for hero in team if hero not in other), team)
            for team, other in ((better, worse), (worse, better))
        )
        said = [*how_they_differ(box, strong, weak)]
        if len(worse) >= len(HEROES):
            said.append(tr("Neither team had blanks for the hero that it lacked."))
        return said


def _is_about_a_hero(rule: HouseRule) -> bool:
    return any(key.startswith("heroes.") for key in rule.settings)


def _named(found: Sequence[str]) -> str:
    return listing(tr(NAMES[check][1]) for check in found)


def _whole(figure: float | None) -> str:
    return "-" if figure is None else f"{figure:.0f}"


def _turns(count: float) -> str:
    return counted(int(count), "turn", "turns")


def _for_each(
    rows: Sequence[RowFigures], numbers: Sequence[int], figure: Callable[[RowFigures], str]
) -> str:
    return listing(
        tr("{rate} with {party}", rate=figure(rows[n]), party=party_text(rows[n], rows))
        for n in sorted(numbers)
    )


def _win_rates(checkup: Checkup, rows: Sequence[int]) -> str:
    return tr(
        "{policy} play wins {rates}",
        policy=policy_name(checkup.results[0].policy),
        rates=_for_each(checkup.results, rows, lambda row: percent(row.win_rate, 0)),
    )


def _lengths(checkup: Checkup, rows: Sequence[int]) -> str:
    def minutes(row: RowFigures) -> str:
        return tr("{minutes:.0f} minutes", minutes=experience_of(row).minutes.median)

    text = tr("the median game takes {minutes}", minutes=_for_each(checkup.results, rows, minutes))
    wins = [minutes_of_a_win(checkup.results[n]) for n in sorted(rows)]
    if all(each is None for each in wins):
        return text
    return tr("{text}, and the median win {wins}", text=text, wins=listing(map(_whole, wins)))


def _dead_spells(checkup: Checkup, rows: Sequence[int]) -> str:
    spells = _for_each(checkup.results, rows, lambda r: _turns(experience_of(r).dead_spell.p90))
    if checkup.findings["dead_time"].is_problem:
        text = msg(
            "in 1 game of 10, a hero lies dead for at least {spells}, counting its own turns"
        )
    else:
        text = msg("in 9 games of 10, the dead spell is at most {spells}")
    return tr(text, spells=spells)


def _waiting(checkup: Checkup, rows: Sequence[int]) -> str:
    def rates(played: Sequence[RowFigures]) -> str:
        return listing(percent(played[n].win_rate, 0) for n in sorted(rows))

    return tr(
        "in its median game, strong play goes without a fight for up to {spells}. It wins "
        "{rates}, against {direct} if it heads straight for each fight",
        spells=_for_each(
            checkup.strong, rows, lambda r: _turns(experience_of(r).quiet_spell.median)
        ),
        rates=rates(checkup.strong),
        direct=rates(checkup.direct),
    )


def _team_rates(checkup: Checkup, rows: Sequence[int]) -> str:
    if not checkup.teams:
        return tr("the heroes now differ only in name")
    worse, better = (checkup.teams[n] for n in rows[:2])
    return tr(
        "with {policy} play, {better} win {more}, and {worse} win {less}",
        policy=policy_name(better.policy),
        better=listing(map(hero_text, better.heroes)),
        more=percent(better.win_rate, 0),
        worse=listing(map(hero_text, worse.heroes)),
        less=percent(worse.win_rate, 0),
    )


def _idle_cards(worths: Sequence[Worth]) -> str:
    most = max(max(-each.ci_low, each.ci_high) / each.count for each in worths)
    return tr(
        "against a dud, one card of the kind {cards} moves the win rate by {most:.1f} points at "
        "most, both for {policy} play and for strong play",
        cards=alternatives(dict.fromkeys(card_text(each.piece) for each in worths)),
        most=math.ceil(1000 * most) / 10,
        policy=policy_name(worths[0].policy),
    )


_FIGURES: dict[str, Callable[[Checkup, Sequence[int]], str]] = {
    "too_hard": _win_rates,
    "too_easy": _win_rates,
    "too_long": _lengths,
    "dead_time": _dead_spells,
    "stalling": _waiting,
    "unfair_players": _win_rates,
    "unfair_heroes": _team_rates,
}
