"""A whole game, from the set-up to the end."""

from itertools import cycle, islice, pairwise
from typing import NamedTuple

from .table import GameOver, Table
from .transcript import Transcript
from .turns import take_turn

TURN_LIMIT = 10_000


class Result(NamedTuple):
    outcome: str
    turns: int
    monsters_defeated: int
    fights: int
    dead_spell: int
    quiet_spell: int


def judge(values, heroes, events):
    """Replays a game on the box with these flat values. Raises Foul at the first wrong event."""
    log = Transcript(events)
    table = Table(values, heroes, log)
    try:
        _set_up(table)
        for hero in islice(cycle(heroes), TURN_LIMIT):
            log.turn += 1
            take_turn(table, hero)
        outcome = "stalled"
    except GameOver as end:
        outcome = end.outcome
    log.take("end", outcome=outcome)
    log.close()
    fights = [event["turn"] for event in events if event["type"] == "throw"]
    quiet = max(after - before - 1 for before, after in pairwise([0, *fights, log.turn + 1]))
    return Result(outcome, log.turn, table.defeated, len(fights), table.dead_spell, quiet)


def _set_up(table):
    table.check_pile()
    for hero in table.heroes:
        table.give_turn(hero)
        for _ in range(table.values["rules.opening_cards"]):
            table.draw(hero)
    while table.log.next_is("lay"):
        table.lay(table.log.take("lay"))
