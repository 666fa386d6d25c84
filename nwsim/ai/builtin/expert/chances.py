"""All that luck can bring next, and how likely each is. It comes from the counts, not the dice."""

from nwsim.ai.builtin.expert.mind import Mind
from nwsim.ai.builtin.expert.odds import odds_at
from nwsim.engine import state
from nwsim.engine.rules.fights import power_on
from nwsim.engine.state import NO_POWER, THROW_BITS, Game
from nwsim.engine.tables import Tables
from nwsim.jit import kernel, rare_kernel


@kernel
def _add(mind: Mind, level: int, count: int, luck: int, chance: float) -> int:
    if chance == 0:
        return count
    for item in range(count):
        if mind._lucks[level, item] == luck:
            mind._luck_chances[level, item] += chance
            return count
    mind._lucks[level, count], mind._luck_chances[level, count] = luck, chance
    return count + 1


@kernel
def _without_misses(game: Game, box: Tables, throw: int) -> int:
    """One throw for all that remove the same tokens. Its powers must be in order."""
    location, dice = game.position[game.active], box.dice[game.active]
    hits = kept = run = 0
    for die in range(dice):
        power = power_on(throw, die)
        run = run + 1 if die > 0 and power == power_on(throw, die - 1) else 1
        if run <= game.tokens[location, power]:
            kept |= power << hits * THROW_BITS
            hits += 1
    for die in range(hits, dice):
        kept |= NO_POWER << die * THROW_BITS
    return kept


@rare_kernel
def list_luck(game: Game, box: Tables, mind: Mind, level: int) -> int:
    """Fills a level of `mind._lucks` and `mind._luck_chances`, and returns how many there are."""
    count = 0
    if game.phase == state.ROLLING:
        for face in range(box.step_faces):
            twin = 0
            while box.step_die[twin] != box.step_die[face]:
                twin += 1
            count = _add(mind, level, count, twin, 1 / box.step_faces)
    elif game.phase == state.THROWING:
        odds, hero = odds_at(mind._odds), game.active
        for item in range(odds.throws[hero]):
            throw = _without_misses(game, box, odds.throw[hero, item])
            count = _add(mind, level, count, throw, odds.throw_chance[hero, item])
    elif game.phase == state.DRAWING:
        for card in range(state.CARD_KINDS):
            count = _add(mind, level, count, card, game.pile[card] / game.pile_size)
    elif game.phase == state.SHOWING_TOKEN:
        for power in range(state.POWER_KINDS):
            chance = game.unseen_tokens[power] / game.unseen_token_total
            count = _add(mind, level, count, power, chance)
    else:
        cards = game.unseen_monsters + game.unseen_blanks
        count = _add(mind, level, count, 0, game.unseen_blanks / cards)
        count = _add(mind, level, count, 1, game.unseen_monsters / cards)
    return count
