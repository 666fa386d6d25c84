"""One hero's turn."""

from .cards import after_roll, open_moment, walk_moment
from .fights import arrive, fight


def take_turn(table, hero):
    log = table.log
    _begin(table, hero)
    # Only a jump out of turn leaves a hero on a face-down card; its whole turn is then Arriving.
    waiting = table.pawns[hero] in table.face_down
    jumped = open_moment(table, may_jump=not waiting)
    if table.has_died:
        return
    if jumped or (waiting and table.lives[hero]):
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


def _begin(table, hero):
    table.log.take("turn", hero=hero)
    table.give_turn(hero)
    table.begun_dead[hero] = 0 if table.lives[hero] else table.begun_dead[hero] + 1
    is_due_back = 0 < table.values.get("rules.revive_after", 0) < table.begun_dead[hero]
    if not is_due_back:  # the turn counts even if an ability now ends the game
        table.dead_spell = max(table.dead_spell, table.begun_dead[hero])
    table.abilities.quiet_moment()
    if is_due_back and not table.lives[hero] and not table.has_died:
        table.log.take("revive", hero=hero)
        table.lives[hero], table.begun_dead[hero] = 1, 0
    table.dead_spell = max(table.dead_spell, table.begun_dead[hero])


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
    table.walk, jumped = pips, False
    if rolled_alive:
        table.abilities.moment("roll")
    if table.has_died:
        return
    if pips in table.values["rules.draw_on"]:
        table.draw(hero)
        jumped = open_moment(table, may_jump=rolled_alive, may_walk=rolled_alive)
        table.discard_down(hero)
    elif rolled_alive:
        jumped = after_roll(table)
    if rolled_alive and not table.has_died:
        if not jumped:
            _walk(table, hero)
        arrive(table, hero)


def _walk(table, hero):
    log = table.log
    came_from = None
    for steps_taken in range(table.walk):
        here = table.pawns[hero]
        walk_moment(table)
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
