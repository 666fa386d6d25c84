"""A comparison, with its verdicts in plain words."""

from nwsim.analysis.comparison import Comparison
from nwsim.analysis.differences import BETTER, EQUAL, UNDECIDED, Difference, Disagreements
from nwsim.views.sheet import Footnote, Sheet
from nwsim.views.win_rates import footnotes, has_usual_heroes, win_rate_table
from nwsim.views.wording import decimals_for, listing


def comparison_sheet(comparison: Comparison) -> Sheet:
    sheet = [*win_rate_table(comparison.rows)]
    for pair in comparison.pairs:
        sheet += [f"{_party(pair)}: {_verdict(pair, comparison)}", *_examples(pair), ""]
    return [*sheet, Footnote(_method(comparison)), *footnotes(comparison)]


def _party(pair: Difference) -> str:
    setup = pair.row.setup
    players = f"{setup.players} player{'s' * (setup.players > 1)}"
    return players if has_usual_heroes(pair.row) else f"{players} ({', '.join(setup.heroes)})"


def _verdict(pair: Difference, comparison: Comparison) -> str:
    policy, baseline = pair.row.setup.team.name, pair.baseline.setup.team.name
    low, high = pair.interval
    decimals = decimals_for(high - low)
    value, least, most = (f"{100 * rate:+.{decimals}f}" for rate in (pair.value, low, high))
    figures = f"{value} points of win rate ({least} to {most})"
    margin = f"{100 * comparison.margin:g} points"
    verdict = pair.verdict(comparison.margin)
    if verdict == UNDECIDED:
        advice = "Allow more --games." if comparison.until_decided else "Try --until-decided."
        return f"too few games to tell {policy} from {baseline}: {figures}. {advice}"
    if verdict == EQUAL:
        return f"{policy} and {baseline} are equal to within {margin}: {figures}."
    slightly = f", though by less than {margin}" if max(-low, high) < comparison.margin else ""
    side = "better" if verdict == BETTER else "worse"
    return f"{policy} is {side} than {baseline}{slightly}: {figures}."


def _examples(pair: Difference) -> Sheet:
    def won_alone(name: str, games: Disagreements) -> Footnote:
        numbers = listing(map(str, games.examples))
        if games.count > len(games.examples):
            return Footnote(f"  Only {name} won {games.count:,} games, such as numbers {numbers}.")
        return Footnote(f"  Only {name} won game{'s' * (games.count > 1)} {numbers}.")

    sides = ((pair.row, pair.gains), (pair.baseline, pair.losses))
    lines = [won_alone(row.setup.team.name, games) for row, games in sides if games.count]
    return lines or [Footnote("  Neither won a game that the other lost.")]


def _method(comparison: Comparison) -> str:
    count = len(comparison.pairs)
    allowed = [f"{count} comparisons"] * (count > 1) + ["stopping early"] * comparison.until_decided
    widened = f", widened to allow for {listing(allowed)}" if allowed else ""
    return f"The differences are paired game by game, with 95% intervals{widened}."
