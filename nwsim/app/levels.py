"""Searching for levels, and the answers so far. Each keeps a copy of the box that it was for."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from nwsim.analyses.balance.rule_answers import minutes_of_a_win, own_values
from nwsim.analyses.levels.sheet import Level, Levels, caveat, sheet_page
from nwsim.analyses.requests import LevelsRequest
from nwsim.api.studies import analyse
from nwsim.app.family import Family
from nwsim.app.folder import LEVELS, Folder, Kind, store_answer, stored_answer
from nwsim.app.searches import Standing, box_beside, searching, standing_of, table_of
from nwsim.box.contents import Box, lay_over, open_box
from nwsim.box.layers import settings_layer
from nwsim.errors import InputError
from nwsim.language import tr
from nwsim.play.progress import Progress
from nwsim.views.names import box_name
from nwsim.views.wording import percent

LEVELS_BOX = box_beside(LEVELS)


class ListedLevel(msgspec.Struct):
    name: str
    title: str
    heroes: list[str]
    win_rate: str
    minutes: int | None  # of a win
    rules: list[tuple[str, str]]  # each with its picture


class ListedAnswer(msgspec.Struct):
    name: str
    title: str
    standing: Standing
    command: str
    failures: list[str]
    notes: list[str]
    levels: list[ListedLevel]
    explanations: list[tuple[str, str]]


def find_levels(family: Family, progress: Progress, cancel: threading.Event) -> str:
    """A job, which runs in the folder. It returns the answer's name."""
    folder, table = Folder(Path.cwd()), table_of(family)
    if pair := [each.hero for each in family.players if each.hero in family.pair]:
        table["heroes"] = [",".join(pair), table["heroes"]]
    with searching(folder, LEVELS, "levels", family) as name:
        box = folder.relative(LEVELS_BOX, name)
        request = LevelsRequest(max_minutes=family.minutes, box=box, **table)
        answer = analyse(request, progress, cancel)._answer
        assert isinstance(answer, Levels)
        for level in answer.levels:
            variant = Kind(LEVELS.before, f"/{level.name}-{level.players}.toml")
            folder.write(variant, name, answer.as_variant(level).encode())
        folder.write(Kind(LEVELS.before, "/sheet.html"), name, sheet_page(answer).encode())
        store_answer(folder, LEVELS, name, answer)  # last, since this file lists the answer
    return name


def _stored_levels(folder: Folder, name: str) -> Levels:
    answer = stored_answer(folder, LEVELS, name, Levels)
    if answer.own_box is None:  # an older one, which has its box only beside it
        answer.own_box = own_values(open_box(folder.existing(LEVELS_BOX, name)))
    return answer


def listed_answers(folder: Folder, family: Family) -> Iterator[ListedAnswer]:
    for name in folder.names(LEVELS):
        with suppress(InputError):  # some other file
            answer = _stored_levels(folder, name)
            levels = [
                ListedLevel(
                    *(tr(level.name), level.title),
                    list(level.results[0].heroes),
                    percent(level.results[0].win_rate, 0),
                    None if (win := minutes_of_a_win(level.results[0])) is None else round(win),
                    [(rule.instruction, rule.picture) for rule in answer.rules(level)],
                )
                for level in answer.levels
            ]
            title = tr(
                "{box}, half of the games within {minutes:g} minutes",
                box=box_name(answer.box),
                minutes=answer.limits_met()["max_minutes"],
            )
            notes = [answer.bounds(), caveat(answer)]
            command, explained = answer.command or "", list(answer.notes().items())
            standing, failures = standing_of(folder, LEVELS, name, family), answer.failures()
            yield ListedAnswer(name, title, standing, command, failures, notes, levels, explained)


def level_of(folder: Folder, name: str, number: int) -> Level:
    levels = _stored_levels(folder, name).levels
    if not 0 <= number < len(levels):
        raise InputError(tr("there is no such level."))
    return levels[number]


def box_of_level(folder: Folder, name: str, number: int, heroes: int) -> Box:
    level, box = level_of(folder, name, number), open_box(folder.existing(LEVELS_BOX, name))
    if heroes != (meant := len(level.results[0].heroes)):
        raise InputError(tr("this level is for {count} heroes.", count=meant))
    layer = settings_layer(level.set).for_heroes(heroes)
    return replace(lay_over(box, layer), name=f"{box_name(box.name)}: {level.title}")


def sheet_of(folder: Folder, name: str) -> str:
    return sheet_page(_stored_levels(folder, name))
