"""What a diagnosis finds for one set-up, in words."""

from collections.abc import Sequence

from nwsim.analyses.diagnose.figures import Diagnosis, Worth
from nwsim.box.board import Board
from nwsim.box.spelling import place_word, word
from nwsim.language import listing, msg, tr
from nwsim.views.wording import percent, signed_points

SOURCES = {
    "step_die": msg("the step die"),
    "power_dice": msg("the power dice"),
    "cards": msg("the cards"),
    "monsters": msg("the monsters"),
}
UNEVEN = 1.5  # times the mean location's lives
_ALIKE = msg("too few games end the other way to follow the team's chance.")


def on_places(found: Diagnosis, board: Board) -> str:
    danger, lives = found.danger, found.danger.by_space[: len(board.locations)]
    text = tr(
        "a game costs {to_misses:.1f} lives to misses and {to_skulls:.1f} to skulls.",
        to_misses=danger.to_misses,
        to_skulls=danger.to_skulls,
    )
    if not any(lives):
        return text
    most, name = max(zip(lives, board.locations, strict=True))
    if most > UNEVEN * sum(lives) / len(lives):
        return tr(
            "{text} The worst place is {name}, with {most:.2f} lives a game.",
            text=text,
            name=place_word(name),
            most=most,
        )
    return tr(
        "{text} No location stands out: they cost {lives:.2f} to {most:.2f} lives each.",
        text=text,
        lives=min(lives),
        most=most,
    )


def on_killers(found: Diagnosis) -> str:
    if not found.danger.killers:
        return tr("no miss ever costs a life.")
    worst, share = found.danger.killers[0], found.danger.to_one_power / found.danger.to_misses
    return tr(
        "{share} of the lives lost to misses go to monsters that have one kind of "
        "token left. The worst set is {powers}, at which {risk} of the throws cost a "
        "life.",
        share=percent(share, 0),
        powers=listing(map(word, worst.powers)),
        risk=percent(worst.risk, 0),
    )


def on_heroes(worths: Sequence[Worth]) -> str:
    if not worths:
        return tr("the box cannot be played without any one of these heroes.")
    gaps = listing(f"{each.piece.title()} {signed_points(each.difference)}" for each in worths)
    if not (other := worths[0].instead):
        return tr("in points of win rate, each hero adds this to the other two: {gaps}.", gaps=gaps)
    return tr(
        "in points of win rate, each hero adds this over {other} in its seat: {gaps}.",
        other=other.title(),
        gaps=gaps,
    )


def on_cards(worths: Sequence[Worth]) -> str:
    if not worths:
        return tr("no card does anything.")
    ranked = sorted(worths, key=lambda each: -each.difference / each.count)
    best, worst = ranked[0], ranked[-1]
    sentences = [
        tr(
            "one {piece} card is worth most, {difference} points of win rate, and one "
            "{piece2} card least, {difference2}.",
            piece=word(best.piece),
            difference=signed_points(best.difference / best.count),
            piece2=word(worst.piece),
            difference2=signed_points(worst.difference / worst.count),
        )
    ]
    if idle := [word(each.piece) for each in ranked if each.ci_low <= 0 <= each.ci_high]:
        sentences.append(tr("These games cannot tell a dud from: {idle}.", idle=listing(idle)))
    return " ".join(sentences)


def on_tension(found: Diagnosis) -> str:
    if not (tension := found.tension):
        return tr(_ALIKE)
    return tr(
        "the team starts with a chance of {start}. In {comebacks} of its wins it "
        "comes back from under half of that.",
        start=percent(tension.start, 0),
        comebacks=percent(tension.comebacks, 0),
    )


def on_deciding(found: Diagnosis) -> str:
    if not (tension := found.tension):
        return tr(_ALIKE)
    halfway = tension.decided[len(tension.decided) // 2]
    return tr(
        "the median game is decided after {median_decided} of its turns, and "
        "{halfway} of the games are decided by halfway.",
        median_decided=percent(tension.median_decided, 0),
        halfway=percent(halfway, 0),
    )


def on_skill(found: Diagnosis) -> str:
    return tr(
        "from no skill to all, the win rate goes from {dial} to {dial2}. Among "
        "tables of all skills, skill explains {skill_share} of who wins, and luck "
        "the rest.",
        dial=percent(found.dial[0], 0),
        dial2=percent(found.dial[-1], 0),
        skill_share=percent(found.skill_share, 0),
    )


def on_luck(found: Diagnosis) -> str:
    if not found.luck:
        return tr(_ALIKE)
    shares = sorted(((getattr(found.luck, key), name) for key, name in SOURCES.items()))[::-1]
    parts = (f"{tr(name)} ({percent(share, 0)})" for share, name in shares)
    return tr("the luck comes from {parts}.", parts=listing(parts))


def on_stalling(found: Diagnosis) -> str:
    each = found.stalling
    figures = tr(
        "Strong play has no fight in {quiet_share} of its turns, and wins "
        "{win_rate}. Heading straight for each fight, it has none in "
        "{direct_quiet_share}, and wins {direct_win_rate}.",
        quiet_share=percent(each.quiet_share, 0),
        win_rate=percent(each.win_rate, 0),
        direct_quiet_share=percent(each.direct_quiet_share, 0),
        direct_win_rate=percent(each.direct_win_rate, 0),
    )
    if each.is_flagged:
        return tr(
            "stalling pays: it is best to pace safe roads until cards come. {figures}",
            figures=figures,
        )
    return tr("stalling is no problem here. {figures}", figures=figures)
