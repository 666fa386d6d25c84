"""What a diagnosis finds for one set-up, in words."""

from collections.abc import Sequence

from nwsim.analyses.diagnose.figures import Diagnosis, Worth
from nwsim.box.board import Board
from nwsim.views.wording import listing, percent

SOURCES = {
    "step_die": "the step die",
    "power_dice": "the power dice",
    "cards": "the cards",
    "monsters": "the monsters",
}
UNEVEN = 1.5  # times the mean location's lives
_ALIKE = "too few games end the other way to follow the team's chance."


def signed_points(difference: float) -> str:
    return f"{round(100 * difference, 1) + 0.0:+.1f}"


def on_places(found: Diagnosis, board: Board) -> str:
    danger, lives = found.danger, found.danger.by_space[: len(board.locations)]
    text = (
        f"a game costs {danger.to_misses:.1f} lives to misses and {danger.to_skulls:.1f} to skulls."
    )
    if not any(lives):
        return text
    most, name = max(zip(lives, board.locations, strict=True))
    if most > UNEVEN * sum(lives) / len(lives):
        return f"{text} The worst place is {name}, with {most:.2f} lives a game."
    return f"{text} No location stands out: they cost {min(lives):.2f} to {most:.2f} lives each."


def on_killers(found: Diagnosis) -> str:
    if not found.danger.killers:
        return "no miss ever costs a life."
    worst, share = found.danger.killers[0], found.danger.to_one_power / found.danger.to_misses
    return (
        f"{percent(share, 0)} of the lives lost to misses go to monsters that have one kind of "
        f"token left. The worst set is {listing(worst.powers)}, at which "
        f"{percent(worst.risk, 0)} of the throws cost a life."
    )


def on_heroes(worths: Sequence[Worth]) -> str:
    if not worths:
        return "the box cannot be played without any one of these heroes."
    gaps = listing(f"{each.piece.title()} {signed_points(each.difference)}" for each in worths)
    if not (other := worths[0].instead):
        return f"in points of win rate, each hero adds this to the other two: {gaps}."
    return f"in points of win rate, each hero adds this over {other.title()} in its seat: {gaps}."


def on_cards(worths: Sequence[Worth]) -> str:
    if not worths:
        return "no card does anything."
    ranked = sorted(worths, key=lambda each: -each.difference / each.count)
    best, worst = ranked[0], ranked[-1]
    sentences = [
        f"one {best.piece} card is worth most, {signed_points(best.difference / best.count)} "
        f"points of win rate, and one {worst.piece} card least, "
        f"{signed_points(worst.difference / worst.count)}."
    ]
    if idle := [each.piece for each in ranked if each.ci_low <= 0 <= each.ci_high]:
        sentences.append(f"These games cannot tell a dud from: {listing(idle)}.")
    return " ".join(sentences)


def on_tension(found: Diagnosis) -> str:
    if not (tension := found.tension):
        return _ALIKE
    return (
        f"the team starts with a chance of {percent(tension.start, 0)}. In "
        f"{percent(tension.comebacks, 0)} of its wins it comes back from under half of that."
    )


def on_deciding(found: Diagnosis) -> str:
    if not (tension := found.tension):
        return _ALIKE
    halfway = tension.decided[len(tension.decided) // 2]
    return (
        f"the median game is decided after {percent(tension.median_decided, 0)} of its turns, "
        f"and {percent(halfway, 0)} of the games are decided by halfway."
    )


def on_skill(found: Diagnosis) -> str:
    return (
        f"from no skill to all, the win rate goes from {percent(found.dial[0], 0)} to "
        f"{percent(found.dial[-1], 0)}. Among tables of all skills, skill explains "
        f"{percent(found.skill_share, 0)} of who wins, and luck the rest."
    )


def on_luck(found: Diagnosis) -> str:
    if not found.luck:
        return _ALIKE
    shares = sorted(((getattr(found.luck, key), name) for key, name in SOURCES.items()))[::-1]
    parts = (f"{name} ({percent(share, 0)})" for share, name in shares)
    return f"the luck comes from {listing(parts)}."


def on_stalling(found: Diagnosis) -> str:
    each = found.stalling
    figures = (
        f"Strong play has no fight in {percent(each.quiet_share, 0)} of its turns, and wins "
        f"{percent(each.win_rate, 0)}. Heading straight for each fight, it has none in "
        f"{percent(each.direct_quiet_share, 0)}, and wins {percent(each.direct_win_rate, 0)}."
    )
    if each.is_flagged:
        return f"stalling pays: it is best to pace safe roads until cards come. {figures}"
    return f"stalling is no problem here. {figures}"
