"""The sources of luck. Each has its own SplitMix64 stream, keyed by seed and game."""

from nwsim.engine import state
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.jit import Floats, Ints, bit, kernel, rare_kernel, signed, unsigned

STEP_DIE, DECK, MONSTER_CARDS, TOKENS, POWER_DICE = range(5)
LUCK_STREAMS = POWER_DICE + 1
STREAMS = LUCK_STREAMS + len(state.ROLES)  # each role has one too
GOLDEN = 0x9E3779B97F4A7C15
FRACTION_BITS = 56
THROWS_A_MONSTER = state.MAX_TURNS + 1


@kernel
def scramble(number: int) -> int:
    bits = unsigned(number)
    bits = unsigned((bits ^ bits >> unsigned(30)) * unsigned(0xBF58476D1CE4E5B9))
    bits = unsigned((bits ^ bits >> unsigned(27)) * unsigned(0x94D049BB133111EB))
    return signed(bits ^ bits >> unsigned(31))


@kernel
def leap(stream: int, draws: int) -> int:
    """A stream as it stands after some draws."""
    return signed(unsigned(stream) + unsigned(draws) * unsigned(GOLDEN))


@kernel
def below(stream: int, count: int) -> int:
    """The stream's current number, from 0 to `count` - 1. The bias is under count / 2**32."""
    return signed((unsigned(scramble(stream)) >> unsigned(32)) * unsigned(count) >> unsigned(32))


@kernel
def game_key(seed: int, number: int) -> int:
    """The seed is scrambled before the game is added, so that neighbouring seeds share no games."""
    return scramble(leap(scramble(leap(seed, 1)), number + 1))


@kernel
def stream_of(key: int, source: int) -> int:
    # Scrambling alone could be undone, and a policy could then work out the dice from its stream.
    once = scramble(leap(key, source + 1))
    return once ^ scramble(once)


@kernel
def seed_luck(streams: Ints, key: int) -> None:
    for source in range(STREAMS):
        streams[source] = stream_of(key, source)


@kernel
def kind_at(counts: Ints, place: int) -> int:
    """What lies at a place in a heap that is sorted by kind."""
    kind = 0
    for candidate in range(len(counts)):  # no early exit: a wrong guess of it costs more
        place -= counts[candidate]
        kind += place >= 0
    return kind


@kernel
def _throw(game: Game, box: Tables, streams: Ints) -> int:
    # Keyed, not drawn in turn: two policies then meet the same throws at the same monster.
    location = game.position[game.active]
    throw = game.found_as[location] * THROWS_A_MONSTER + game.throws_at[location]
    # One number serves all dice: each takes the whole part of a fraction times its faces.
    fraction = scramble(leap(streams[POWER_DICE], throw)) & bit(FRACTION_BITS) - 1
    powers = 0
    for die in range(box.dice[game.active]):
        fraction *= box.die_faces[game.active, die]
        power = box.power_dice[game.active, die, fraction >> FRACTION_BITS]
        powers |= power << die * state.THROW_BITS
        fraction &= bit(FRACTION_BITS) - 1
    return powers


# A source of luck is a heap of outcomes, each so many times. Drawing and listing both read it.


@kernel
def _heap_size(game: Game, box: Tables, phase: int) -> int:
    if phase == state.ROLLING:
        return box.step_faces
    if phase == state.THROWING:
        return box.all_throws[game.active]
    if phase == state.SHOWING_TOKEN:
        return game.unseen_token_total
    if phase == state.TURNING_UP:
        return game.unseen_monsters + game.unseen_blanks
    return game.pile_size


@kernel
def _source(phase: int) -> int:
    if phase == state.ROLLING:
        return STEP_DIE
    if phase == state.SHOWING_TOKEN:
        return TOKENS
    return MONSTER_CARDS if phase == state.TURNING_UP else DECK


@kernel
def _outcomes(game: Game, box: Tables, phase: int) -> int:
    if phase == state.ROLLING:
        return box.step_faces
    if phase == state.THROWING:
        return box.throws[game.active]
    if phase == state.SHOWING_TOKEN:
        return state.POWER_KINDS
    if phase == state.TURNING_UP:
        return state.FIRST_KIND + box.monster_kinds
    return 1 if phase == state.FALLING_QUIET else game.card_kinds


@kernel
def _times(game: Game, box: Tables, phase: int, outcome: int) -> int:
    if phase == state.ROLLING or phase == state.FALLING_QUIET:
        return 1
    if phase == state.THROWING:
        return box.throw_times[game.active, outcome]
    if phase == state.SHOWING_TOKEN:
        return game.unseen_tokens[outcome]
    if phase != state.TURNING_UP:
        return game.pile[outcome]
    if outcome < box.monster_kinds:  # the monsters lie before the blanks, with the plain ones last
        return game.unseen_kinds[box.monster_kinds - 1 - outcome]
    plain: int = game.unseen_monsters
    for kind in range(box.monster_kinds):
        plain -= game.unseen_kinds[kind]
    return plain if outcome == box.monster_kinds else game.unseen_blanks


@kernel
def _as_move(game: Game, box: Tables, phase: int, outcome: int) -> int:
    """A face of the step die, a throw, a token's power, a card, or what a face-down card is."""
    if phase == state.THROWING:
        return box.throw[game.active, outcome]
    return (
        state.PLAIN_MONSTER + box.monster_kinds - outcome if phase == state.TURNING_UP else outcome
    )


@kernel
def move_at(game: Game, box: Tables, phase: int, place: int) -> int:
    """What lies at a place in the heap."""
    if phase == state.ROLLING:  # each face is there once
        return place
    outcome = 0
    for candidate in range(_outcomes(game, box, phase)):
        place -= _times(game, box, phase, candidate)
        outcome += place >= 0
    return _as_move(game, box, phase, outcome)


@kernel
def draw_luck(game: Game, box: Tables, streams: Ints, phase: int) -> int:
    if phase == state.THROWING:
        return _throw(game, box, streams)
    if phase == state.FALLING_QUIET:
        return 0
    source = _source(phase)
    streams[source] = leap(streams[source], 1)
    return move_at(game, box, phase, below(streams[source], _heap_size(game, box, phase)))


@rare_kernel
def list_luck(game: Game, box: Tables, moves: Ints, chances: Floats) -> int:
    """Fills in all that luck can bring next, and returns how many moves that is.

    The chances go by the counts, so a surplus in those does no harm.
    """
    phase, count, total = game.phase, 0, 0
    for outcome in range(_outcomes(game, box, phase)):
        total += _times(game, box, phase, outcome)
    for outcome in range(_outcomes(game, box, phase)):
        move = _as_move(game, box, phase, outcome)
        if phase == state.ROLLING:
            move = first_face(box, move)
        count = add_chance(moves, chances, count, move, _times(game, box, phase, outcome) / total)
    return count


@kernel
def first_face(box: Tables, face: int) -> int:
    """Of the step die, with as many pips as this one."""
    first = 0
    while box.step_die[first] != box.step_die[face]:
        first += 1
    return first


@kernel
def add_chance(moves: Ints, chances: Floats, count: int, move: int, chance: float) -> int:
    """Adds to a list of so many moves, and returns its new length."""
    if chance == 0:
        return count
    for item in range(count):
        if moves[item] == move:
            chances[item] += chance
            return count
    moves[count], chances[count] = move, chance
    return count + 1
