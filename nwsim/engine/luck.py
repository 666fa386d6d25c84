"""Random numbers: one SplitMix64 stream for each source of luck, keyed by seed and game."""

from nwsim.engine import state
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.jit import Ints, bit, kernel, signed, unsigned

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
def _next_below(streams: Ints, source: int, count: int) -> int:
    streams[source] = leap(streams[source], 1)
    return below(streams[source], count)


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


@kernel
def draw_luck(game: Game, box: Tables, streams: Ints, phase: int) -> int:
    """A face of the step die, a throw, a token's power, a card, or 1 for a monster card."""
    if phase == state.ROLLING:
        return _next_below(streams, STEP_DIE, box.step_faces)
    if phase == state.THROWING:
        return _throw(game, box, streams)
    if phase == state.SHOWING_TOKEN:
        return kind_at(game.unseen_tokens, _next_below(streams, TOKENS, game.unseen_token_total))
    if phase == state.DRAWING:
        return kind_at(game.pile, _next_below(streams, DECK, game.pile_size))
    cards = game.unseen_monsters + game.unseen_blanks
    return 1 if _next_below(streams, MONSTER_CARDS, cards) < game.unseen_monsters else 0
