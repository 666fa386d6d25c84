"""A replay, a position and a policy's plan as plain text."""

from collections.abc import Sequence

from nwsim.engine import state
from nwsim.engine.actions import PASS, STOP
from nwsim.errors import Option
from nwsim.games.asking import Plan
from nwsim.games.pieces import Pieces
from nwsim.games.replay import PlayedGame
from nwsim.play.setups import Setup
from nwsim.views.board.naming import shown, things
from nwsim.views.replay.narrator import Narrator
from nwsim.views.wording import assumed_line, counted, settings_text

ESTIMATE_NOTE = "The chance to win is expert's estimate, and is for expert playing on from there."
_RESULTS = {
    "win": "won",
    "all_dead": "lost with all heroes dead",
    "out_of_cards": "lost with the pile empty",
    "stalled": "stalled",
}
_DECLINED = {
    (state.LAY_TILE, PASS): "laying a tile another way",
    (state.TURN_TILE, PASS): "turning a tile",
    (state.PLAY_CARDS, PASS): "playing a card",
    (state.HELP_FIGHT, PASS): "playing a card",
    (state.WALK_OR_JUMP, PASS): "jumping",
    (state.NEXT_STEP, STOP): "walking on",
}
_LUCK = {
    state.ROLLING: "rolls the step die",
    state.DRAWING: "draws a card",
    state.TURNING_UP: "turns up the face-down card",
    state.THROWING: "fights the monster, and throws the power dice",
}


def row_text(setup: Setup) -> str:
    settings = f" with {settings_text(setup.settings)}" if setup.settings else ""
    return shown(
        f"{counted(setup.players, 'player')} ({', '.join(setup.heroes)}), "
        f"policy {setup.team.name}, box {setup.variant}{settings}"
    )


def first_row_notice(first: Setup, others: Sequence[Setup]) -> str:
    differs = {
        Option("players"): any(other.players != first.players for other in others),
        Option("heroes"): any(
            o.heroes != first.heroes and o.players == first.players for o in others
        ),
        Option("variant"): any(other.variant != first.variant for other in others),
        Option("policy"): any(other.team.name != first.team.name for other in others),
    }
    choices = " and ".join(f"one {option}" for option in differs if differs[option])
    return f"These options give {len(others) + 1} rows. This is the first: {row_text(first)}." + (
        f" To pick another, give {choices}." if choices else ""
    )


def result_text(replay: PlayedGame) -> str:
    defeated = sum(event["type"] == "defeat" for event in replay.events)
    return (
        f"{_RESULTS[replay.outcome]} after {counted(replay.events[-1]['turn'], 'turn')}, "
        f"{counted(defeated, 'monster')} defeated"
    )


def win_chances(replay: PlayedGame) -> list[float]:
    return [event["win_chance"] for event in replay.events if "win_chance" in event]


def closing_lines(replay: PlayedGame) -> list[str]:
    return [
        f"Seed {replay.seed}, game {replay.game}: {result_text(replay)}.",
        *([ESTIMATE_NOTE] if win_chances(replay) else []),
        shown(assumed_line(replay.assumed)),
    ]


def story_text(replay: PlayedGame) -> str:
    setup = replay._setup
    narrator = Narrator(Pieces(setup.box, setup.heroes))
    lines = [f"Game {replay.game}: {row_text(setup)}.", "", narrator.opening().text]
    if tiles := narrator.tiles():
        lines.append(f"  The tiles lie open as the box lists them: {tiles}.")
    for sentence in narrator.tell(replay.events):
        lines.append(("\n" if sentence.is_heading else "  ") + sentence.text)
    return "\n".join([*lines, "", *closing_lines(replay)])


def position_text(pieces: Pieces) -> str:
    narrator = Narrator(pieces)
    face_down = [shown(name) for name in pieces.board.locations if name in pieces.face_down]
    lines = [
        *map(narrator.standing, pieces.lives),
        *(f"Monster at {shown(at)}: {things(left)}." for at, left in pieces.monsters.items()),
        f"Face down: {', '.join(face_down) or 'none'}.",
        f"Tiles open: {narrator.tiles() or 'none'}.",
        f"Pile: {counted(pieces.pile, 'card')}.",
    ]
    heading = f"Turn {pieces.turn:,} ({pieces.active.title()})" if pieces.turn else "Set-up"
    return "\n  ".join([f"{heading}:", *lines])


def plan_text(team: str, plan: Plan, pieces: Pieces) -> str:
    """`pieces` are those of the position, and get moved."""
    sentences = [sentence.text for sentence in Narrator(pieces).tell(plan.events)]
    if plan.luck is not None:
        hero = pieces.active.title()
        sentences.append(f"{hero} {_LUCK[plan.luck]}." if hero else "The opening cards are dealt.")
    if not plan.decisions:
        return f"There is no choice here. {' '.join(sentences) or 'The game is over.'}"
    if declined := dict.fromkeys(_DECLINED[each] for each in plan.decisions if each in _DECLINED):
        sentences.append(f"Options left unused: {', '.join(declined)}.")
    return f"Asked with a fresh memory, {shown(team)} would play so: {' '.join(sentences)}"
