"""Finding the worst problems of one version of a box, and playing a remedy for each."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from nwsim.analyses.balance.changes import as_one_variant
from nwsim.analyses.balance.goals import SEARCH_SEED_BIT
from nwsim.analyses.diagnose.checks import Version, play_versions
from nwsim.analyses.diagnose.figures import IDLE_CARD, Checkup, Finding, Problem, Remedy, Worth
from nwsim.analyses.diagnose.remedies import RemedySearch
from nwsim.analyses.differences import Difference, play_paired
from nwsim.box.contents import Box, supply_for
from nwsim.box.variants import Values, differences
from nwsim.errors import InputError
from nwsim.play.setups import Setup
from nwsim.studies.rows import Row
from nwsim.studies.running import Study

MOST_PROBLEMS = 5
# A kind of card is idle if one card is surely worth less than this, and all of them together are
# not surely worth more. A lone card may be worth a little more, or no usual run could tell.
IDLE_WORTH, FEWEST_CARDS = 0.01, 1.5
IDLE_TURNS = 0.03  # nor may the kind change the length of a game by more than this share
OPEN_RATES = 0.05, 0.95  # beyond these, no card has room to show its worth
IDLE_EXCESS = 2.0  # if the whole pile is idle


class Effort(NamedTuple):
    games: int  # of the table
    strong_games: int
    seed: int


class Found(NamedTuple):
    problems: list[Problem]  # with no words yet
    checkup: Checkup
    remedies_tried: int


def find_problems(
    study: Study, bases: Sequence[Setup], own: Box, worths: Sequence[Worth], effort: Effort
) -> Found:
    """`worths` are those of some team on these set-ups, and rule most cards out as idle."""
    version = Version.of(bases, {})
    play_versions(study, [version], effort.games, effort.strong_games)
    checked = version.findings()
    idle_finding, idle = _idle_cards(study, version, worths, effort)
    findings = checked | {IDLE_CARD: idle_finding}
    worst = sorted(findings, key=lambda check: -findings[check].excess)
    worst = [check for check in worst if findings[check].is_problem][:MOST_PROBLEMS]
    changes: dict[str, Values] = {IDLE_CARD: {f"cards.{each.piece}": 0 for each in idle}}
    tried = 0
    if searched := [check for check in worst if check != IDLE_CARD]:
        search = RemedySearch(study, bases, checked, effort.games, effort.seed ^ SEARCH_SEED_BIT)
        changes |= {check: search.best_for(check) for check in searched}
        tried = search.tried
    # The search picked these partly for their luck, so they now play games that it never saw.
    fresh: dict[str, Version] = {}
    for settings in filter(None, map(changes.get, worst)):
        with suppress(InputError):  # without its idle cards, a pile can be too small
            fresh[str(settings)] = Version.of(bases, settings)
    play_versions(study, fresh.values(), effort.games, effort.strong_games)
    problems = []
    for check in worst:
        row = 0 if check == "unfair_heroes" else findings[check].rows[0]
        remedied = fresh.get(str(changes[check]))
        problems.append(
            Problem(
                kind="unfair" if check.startswith("unfair") else check,
                check=check,
                players=bases[row].players,
                remedy=_remedy(remedied, check, findings, row, bases, own) if remedied else None,
                worths=idle if check == IDLE_CARD else [],
            )
        )
    return Found(problems, version.figures(findings), tried)


def _remedy(
    version: Version,
    check: str,
    before: Mapping[str, Finding],
    row: int,
    bases: Sequence[Setup],
    own: Box,
) -> Remedy | None:
    """None if the fresh games do not bear it out."""
    after = version.findings()
    if check != IDLE_CARD and before[check].effect_of(after[check]) not in ("cures", "eases"):
        return None
    boxes = [each.setup.box for each in version.table]
    # A value that goes back to the owner's is set too, so this holds on top of any other options.
    restored = {
        key: None
        for box, base in zip(boxes, bases, strict=True)
        for key, value in differences(box.values, base.box.values).items()
        if value == own.values.get(key)
    }
    by_size = {len(base.heroes): box for box, base in zip(boxes, bases, strict=True)}
    checkup = version.figures(after)
    shown = checkup.results[row]
    assert shown.experience
    return Remedy(
        set=dict(as_one_variant(by_size, replace(own, values={**own.values, **restored}))),
        win_rate=shown.win_rate,
        minutes=shown.experience.minutes.median,
        checkup=checkup,
    )


def _idle_cards(
    study: Study, version: Version, known: Sequence[Worth], effort: Effort
) -> tuple[Finding, list[Worth]]:
    """A card must be idle both for the table and for strong play, with every party."""
    worths = [each for each in known if each.kind == "card"]
    cards = {each.piece for each in worths} - {each.piece for each in worths if _matters(each)}
    rates = (row.tally.win_rate for row in (*version.table, *version.strong))
    if not any(OPEN_RATES[0] < rate < OPEN_RATES[1] for rate in rates):
        return _no_idle_card(cards), []
    worths = []
    for rows in (version.table, version.strong):
        played = _play_duds(study, [row.setup for row in rows], sorted(cards), effort.games)
        cards -= {each.piece for each, shift in played if _matters(each) or shift > IDLE_TURNS}
        worths += [each for each, _ in played]
    unsure = {
        each.piece
        for each in worths
        if max(-each.ci_low, each.ci_high) > IDLE_WORTH * max(each.count, FEWEST_CARDS)
    }
    if not (idle := [each for each in worths if each.piece in cards - unsure]):
        return _no_idle_card(cards), []
    first = version.table[idle[0].row].setup
    counts = {each.piece: each.count for each in idle}
    excess = IDLE_EXCESS * sum(counts.values()) / sum(supply_for(first.box, first.heroes).cards)
    return Finding(excess, excess, excess, [idle[0].row]), idle


def _no_idle_card(in_doubt: Collection[str]) -> Finding:
    return Finding(0.0, 0.0, IDLE_EXCESS if in_doubt else 0.0, [])


def _matters(worth: Worth) -> bool:
    return worth.ci_low > IDLE_WORTH or worth.ci_high < -IDLE_WORTH


def _play_duds(
    study: Study, setups: Sequence[Setup], cards: Sequence[str], games: int
) -> list[tuple[Worth, float]]:
    """Each worth, with the share by which those cards change the number of turns."""
    pairs = [
        (number, card, count, Difference(whole, Row(dud)))
        for number, whole in enumerate(map(Row, setups))
        for card, count, dud in with_duds(whole.setup)
        if card in cards
    ]
    if pairs:
        play_paired(study, [pair for *_, pair in pairs], games)
    found = []
    for number, card, count, pair in pairs:
        labels = pair.row.setup.labels()
        worth = Worth(**labels, **pair.gap(), row=number, piece=card, kind="card", count=count)
        turns, without = (row.tally.totals["turns"] for row in (pair.row, pair.baseline))
        found.append((worth, abs(turns - without) / max(turns, 1)))
    return found


def with_duds(setup: Setup) -> list[tuple[str, int, Setup]]:
    """Each kind of card in play, how many there are, and the set-up in which they do nothing."""
    duds, counts = setup.box["rules.duds"], supply_for(setup.box, setup.heroes).cards
    return [
        (card, count, setup.with_settings({"rules.duds": [*duds, card]}))
        for card, count in zip(setup.box.cards, counts, strict=True)
        if count and card not in duds
    ]
