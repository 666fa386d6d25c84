"""A replay, a position and a policy's plan as plain text."""

from collections.abc import Sequence

from nwsim.engine import state
from nwsim.engine.actions import PASS, STOP
from nwsim.engine.moves import Move
from nwsim.engine.positions import GameState
from nwsim.errors import Option
from nwsim.games.film import Frame, Pieces
from nwsim.games.replay import FAILED, PlayedGame
from nwsim.language import counted, listing, msg, tr
from nwsim.play.setups import Setup
from nwsim.views.abilities import ability_lines
from nwsim.views.assumptions import assumed_line_for
from nwsim.views.board.naming import monster_place, place_text, shown, things
from nwsim.views.names import box_name, policy_name, settings_text
from nwsim.views.replay.narrator import Narrator
from nwsim.views.wording import hero_text, own_text

ESTIMATE_NOTE = msg(
    "The chance to win is for expert playing on from there. It was fitted to games on this box."
)
_RESULTS = {
    "win": msg("won"),
    "all_dead": msg("lost with all heroes dead"),
    "out_of_cards": msg("lost with the pile empty"),
    "stalled": msg("stalled"),
    FAILED: msg("stopped by a policy's failure"),
}
_QUESTIONS = {
    state.BEGIN_TURN: msg("how to begin the turn"),
    state.WALK_OR_JUMP: msg("whether to jump"),
    state.NEXT_STEP: msg("which way to go"),
    state.LAY_TILE: msg("how to lay a tile"),
    state.TURN_TILE: msg("whether to turn a tile"),
    state.PLAY_CARDS: msg("whether to play a card"),
    state.HELP_FIGHT: msg("whether to play a card in the fight"),
    state.WHO_PAYS: msg("whose card to play"),
    state.OVER_LIMIT: msg("which card to discard"),
    state.WHICH_TOKEN: msg("which token to take"),
}
_DECLINED = {
    (state.LAY_TILE, PASS): msg("laying a tile another way"),
    (state.TURN_TILE, PASS): msg("turning a tile"),
    (state.PLAY_CARDS, PASS): msg("playing a card"),
    (state.HELP_FIGHT, PASS): msg("playing a card"),
    (state.WALK_OR_JUMP, PASS): msg("jumping"),
    (state.NEXT_STEP, STOP): msg("walking on"),
}
_LUCK = {
    state.ROLLING: msg("rolls the step die"),
    state.DRAWING: msg("draws a card"),
    state.TURNING_UP: msg("turns up the face-down card"),
    state.SHOWING_TOKEN: msg("takes a token for the monster"),
    state.THROWING: msg("fights the monster, and throws the power dice"),
    state.BURNING: msg("takes a card off the pile, which goes unused"),
    state.FALLING_QUIET: msg("begins a turn after too long without a fight"),
}


def luck_text(game: state.Game) -> str:
    """What the hero in turn does next."""
    is_again = game.phase == state.THROWING and game.depth > 0
    return tr("throws the power dice again") if is_again else tr(_LUCK[game.phase])


def row_text(setup: Setup) -> str:
    settings = (
        tr(" with {settings}", settings=settings_text(setup.settings)) if setup.settings else ""
    )
    start = tr(", from {file}", file=setup.start.file or tr("a position")) if setup.start else ""
    return shown(
        tr(
            "{players} ({heroes}), policy {team}, box {variant}{settings}{start}",
            players=counted(setup.players, "player", "players"),
            heroes=", ".join(setup.heroes),
            team=policy_name(setup.team.name),
            variant=box_name(setup.variant),
            settings=settings,
            start=start,
        )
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
    choices = [tr("one {option}", option=option) for option in differs if differs[option]]
    return tr(
        "These options give {count} rows. This is the first: {row}.",
        count=len(others) + 1,
        row=row_text(first),
    ) + (tr(" To pick another, give {choices}.", choices=listing(choices)) if choices else "")


def result_text(replay: PlayedGame) -> str:
    defeated = sum(event["type"] == "defeat" for event in replay.events)
    turns = replay.events[-1]["turn"] if replay.events else 0
    return tr(
        "{results} after {turns}, {monsters} defeated",
        results=tr(_RESULTS[replay.outcome]),
        turns=counted(turns, "turn", "turns"),
        monsters=counted(defeated, "monster", "monsters"),
    )


def win_chances(replay: PlayedGame) -> list[float]:
    """As each turn begins, and at the end. There are none unless they were estimated."""
    chances = [event["win_chance"] for event in replay.events if "win_chance" in event]
    return [*chances, float(replay.outcome == "win")] if chances else []


def title_of(replay: PlayedGame) -> str:
    return (
        tr("A recorded game")
        if replay.seed is None
        else tr("Game {game} of seed {seed}", game=replay.game, seed=replay.seed)
    )


def closing_lines(replay: PlayedGame) -> list[str]:
    which = (
        tr("The game")
        if replay.seed is None
        else tr("Seed {seed}, game {game}", seed=replay.seed, game=replay.game)
    )
    is_drawn = bool(replay._setup.start and replay._setup.start.file)
    return [
        f"{which}: {result_text(replay)}.",
        *(
            [tr("Whatever the position leaves unknown was drawn for this game.")]
            if is_drawn
            else []
        ),
        *([tr(ESTIMATE_NOTE)] if win_chances(replay) else []),
        shown(assumed_line_for(replay._setup.box)),
    ]


def story_text(replay: PlayedGame) -> str:
    narrator = Narrator(Pieces(replay._kit, replay._first_game()))
    heading = tr("A recorded game") if replay.game is None else tr("Game {game}", game=replay.game)
    abilities = [f"  {line}" for line in ability_lines(replay._setup.box.abilities)]
    lines = [f"{heading}: {row_text(replay._setup)}.", *abilities, "", narrator.opening().text]
    if not narrator.pieces.is_set_up:
        lines += [f"  {line}" for line in _table_lines(narrator)]
    elif tiles := narrator.tiles():
        lines.append(tr("  The tiles lie open as the box lists them: {tiles}.", tiles=tiles))
    for sentence in narrator.tell(replay._frames()):
        lines.append(("\n" if sentence.is_heading else "  ") + sentence.text)
    return "\n".join([*lines, "", *closing_lines(replay)])


def _table_lines(narrator: Narrator) -> list[str]:
    pieces = narrator.pieces
    uses_left = [
        f"{own_text(each.name)} {each.uses - pieces.game.used[number]}"
        for number, each in enumerate(pieces.box.abilities)
        if each.uses
    ]
    face_down = [place_text(name) for name in pieces.board.locations if name in pieces.face_down]
    return [
        *map(narrator.standing, pieces.lives),
        *(
            tr("Monster at {at}: {left}.", at=monster_place(at, pieces.kinds), left=things(left))
            for at, left in pieces.monsters.items()
        ),
        tr("Face down: {face_down}.", face_down=", ".join(face_down) or tr("none")),
        tr("Tiles open: {tiles}.", tiles=narrator.tiles() or tr("none")),
        *([tr("Uses left: {uses}.", uses=", ".join(uses_left))] if uses_left else []),
    ]


def position_text(pieces: Pieces, waiting: GameState | None) -> str:
    """`waiting` is the position itself, unless the pieces show a moment before it."""
    lines = [
        *_table_lines(Narrator(pieces)),
        tr("Pile: {cards}.", cards=counted(pieces.pile, "card", "cards")),
    ]
    if waiting:
        if pieces.turn and (so_far := [str(move) for move in waiting.moves if move != PASS]):
            lines.append(tr("This turn so far: {so_far}.", so_far=shown("; ".join(so_far))))
        lines.append(_what_is_next(waiting))
    heading = (
        tr("Turn {turn:,} ({active})", turn=pieces.turn, active=hero_text(pieces.active))
        if pieces.turn
        else tr("Set-up")
    )
    return "\n  ".join([f"{heading}:", *lines])


def _what_is_next(position: GameState) -> str:
    if position.outcome:
        return tr("The game is over: {results}.", results=tr(_RESULTS[position.outcome]))
    if position.is_question:
        return tr("To decide: {questions}.", questions=tr(_QUESTIONS[position.game.phase]))
    return tr(
        "Next: {heroes} {luck}.",
        heroes=hero_text(position.kit.heroes[position.game.active]),
        luck=luck_text(position.game),
    )


def plan_text(
    team: str, pieces: Pieces, coming: Sequence[Frame], position: GameState, moves: Sequence[Move]
) -> str:
    """`coming` leads from `pieces` to `position`, and on through the moves."""
    told = (frame for frame in coming if frame.event["turn"] <= pieces.turn)
    sentences = [sentence.text for sentence in Narrator(pieces).tell(told)]
    declined: dict[str | None, None] = {}
    for move in moves:
        declined[_DECLINED.get((position.game.phase, move))] = None
        position = position.played(move)
    if position.game.turns == pieces.turn and position.chances():
        hero = hero_text(pieces.active)
        luck = luck_text(position.game)
        sentences.append(f"{hero} {luck}." if hero else tr("The opening cards are dealt."))
    if not moves:
        return tr(
            "There is no choice here. {sentences}",
            sentences=" ".join(sentences) or tr("The game is over."),
        )
    if unused := ", ".join(map(tr, filter(None, declined))):
        sentences.append(tr("Options left unused: {unused}.", unused=unused))
    return tr(
        "Asked with a fresh memory, {team} would play so: {sentences}",
        team=shown(team),
        sentences=" ".join(sentences),
    )
