"""One hero's turn."""

from .cards import discard_down, jump_after_roll, open_moment, walk_moment
from .fights import arrive, fight


def take_turn(table, hero):
    log, revive_after = table.log, table.values.get("rules.revive_after", 0)
    log.take("turn", hero=hero)
    if not table.lives[hero] and 0 < revive_after <= table.begun_dead[hero]:
        log.take("revive", hero=hero)
        table.lives[hero] = 1
    table.begun_dead[hero] = 0 if table.lives[hero] else table.begun_dead[hero] + 1
    table.dead_spell = max(table.dead_spell, table.begun_dead[hero])
    # Only a jump out of turn leaves a hero on a face-down card; its whole turn is then Arriving.
    waiting = table.pawns[hero] in table.face_down
    if open_moment(table, hero, may_jump=not waiting) or waiting:
        arrive(table, hero)
    elif log.next_is("wait"):
        _wait(table, hero)
    elif (
        log.next_is("open_fight", "throw")
        and table.lives[hero]
        and table.pawns[hero] in table.monsters
    ):
        fight(table, hero)
    else:
        _roll(table, hero)


def _wait(table, hero):
    log = table.log
    log.take("wait", hero=hero)
    if table.lives[hero]:
        log.require(table.reading("may_wait"), "a living hero may not wait")
        log.require(not table.on_monster_card(hero), "a hero on a monster may not wait")
    else:
        log.require(not table.reading("dead_must_roll"), "a dead hero must roll")


def _roll(table, hero):
    pips = table.log.take("roll", hero=hero).get("pips")
    table.log.require(pips in table.values["rules.step_die"], "the step die has no such face")
    # A bandage after the roll revives the hero too late for this turn.
    rolled_alive = table.lives[hero] > 0
    jumped = False
    if pips in table.values["rules.draw_on"]:
        table.draw(hero)
        if rolled_alive and not table.lives[hero]:
            return
        jumped = open_moment(table, hero, may_jump=rolled_alive)
        discard_down(table, hero)
    elif rolled_alive and table.reading("jump_after_roll"):
        jumped = jump_after_roll(table, hero)
    if rolled_alive:
        if not jumped:
            _walk(table, hero, pips)
        arrive(table, hero)


def _walk(table, hero, pips):
    log = table.log
    came_from = None
    for steps_taken in range(pips):
        here = table.pawns[hero]
        walk_moment(table, hero)
        ways = table.board.open_neighbours(here)
        if not ways or (
            steps_taken and here in table.monsters and log.next_is("open_fight", "throw")
        ):
            return
        space = log.take("step", hero=hero).get("space")
        space = tuple(space) if isinstance(space, list) else space
        log.require(space in ways, "no open road leads there")
        log.require(
            space != came_from or len(ways) == 1 or table.reading("turn_back"),
            "a walk may not turn back",
        )
        came_from, table.pawns[hero] = here, space
        if space in table.face_down:
            return
        if space in table.monsters and table.reading("monsters_block"):
            return
