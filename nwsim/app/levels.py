"""Searching for levels, and the answers so far. Each keeps a copy of the box that it was for."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from nwsim.ai.builtin.family import with_skill
from nwsim.analyses.balance.rule_answers import minutes_of_a_win, own_values
from nwsim.analyses.levels.sheet import Levels, caveat, sheet_page
from nwsim.analyses.requests import LevelsRequest
from nwsim.api.studies import analyse
from nwsim.app.boxes import box_bytes, playable_box
from nwsim.app.folder import LEVELS, LEVELS_BOX, Folder, Kind, store_answer, stored_answer
from nwsim.box.contents import STANDARD, Box, lay_over, open_box
from nwsim.box.layers import settings_layer
from nwsim.errors import InputError, options_spelt_by
from nwsim.language import tr
from nwsim.play.progress import Progress
from nwsim.views.names import box_name
from nwsim.views.wording import percent

Skill = Annotated[float, msgspec.Meta(ge=0, le=1)]


class LevelsJob(msgspec.Struct, forbid_unknown_fields=True, tag="levels", tag_field="kind"):
    skills: Annotated[
        dict[Literal["keelin", "vladimir", "wilko"], Skill], msgspec.Meta(min_length=2)
    ]
    minutes: Annotated[int, msgspec.Meta(ge=5, le=600)]
    box: str = ""
    also_for_two: bool = False


class ListedLevel(msgspec.Struct):
    title: str
    heroes: list[str]
    win_rate: str
    minutes: int | None  # of a win
    rules: list[tuple[str, str]]  # each with its picture


class ListedAnswer(msgspec.Struct):
    name: str
    title: str
    command: str
    failures: list[str]
    notes: list[str]
    levels: list[ListedLevel]
    explanations: list[tuple[str, str]]


def find_levels(job: LevelsJob, progress: Progress, cancel: threading.Event) -> str:
    """A job, which runs in the folder. It returns the answer's name."""
    folder = Folder(Path.cwd())
    box = playable_box(folder, job.box)
    given = {key: box[key] for key, source in box.sources.items() if source != STANDARD}
    with folder.locked():
        name = folder.free_name(Kind(LEVELS.before, ""), "levels")
        folder.write(LEVELS_BOX, name, box_bytes(box.name, given, list(box.assumed)))
    try:
        with options_spelt_by(lambda keyword: keyword.replace("_", " ")):
            request = _request(job, folder.relative(LEVELS_BOX, name))
            answer = analyse(request, progress, cancel)._answer
        assert isinstance(answer, Levels)
        for level in answer.levels:
            variant = Kind(LEVELS.before, f"/{level.name}-{level.players}.toml")
            folder.write(variant, name, answer.as_variant(level).encode())
        folder.write(Kind(LEVELS.before, "/sheet.html"), name, sheet_page(answer).encode())
        store_answer(folder, LEVELS, name, answer)  # last, since this file lists the answer
    except BaseException:
        shutil.rmtree(folder.path(LEVELS, name).parent, ignore_errors=True)
        raise
    return name


def _request(job: LevelsJob, box: str) -> LevelsRequest:
    teams = {str(hero): with_skill(skill) for hero, skill in job.skills.items()}
    first, is_pair = next(iter(teams.values())), len(teams) == 2
    return LevelsRequest(
        max_minutes=job.minutes,
        policy=first,
        seat={hero: team for hero, team in teams.items() if team != first} or None,
        heroes=",".join(teams) if is_pair else None,
        players=None if is_pair or job.also_for_two else 3,
        box=box,
    )


def _stored_levels(folder: Folder, name: str) -> Levels:
    answer = stored_answer(folder, LEVELS, name, Levels)
    if answer.own_box is None:  # an older one, which has its box only beside it
        answer.own_box = own_values(open_box(folder.existing(LEVELS_BOX, name)))
    return answer


def listed_answers(folder: Folder) -> Iterator[ListedAnswer]:
    for name in folder.names(LEVELS):
        with suppress(InputError):  # some other file
            answer = _stored_levels(folder, name)
            levels = [
                ListedLevel(
                    level.title,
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
            yield ListedAnswer(name, title, command, answer.failures(), notes, levels, explained)


def box_of_level(folder: Folder, name: str, number: int, heroes: int) -> Box:
    levels = _stored_levels(folder, name).levels
    if not 0 <= number < len(levels):
        raise InputError(tr("there is no such level."))
    box, level = open_box(folder.existing(LEVELS_BOX, name)), levels[number]
    if heroes != (meant := len(level.results[0].heroes)):
        raise InputError(tr("this level is for {count} heroes.", count=meant))
    layer = settings_layer(level.set).for_heroes(heroes)
    return replace(lay_over(box, layer), name=f"{box_name(box.name)}: {level.title}")


def sheet_of(folder: Folder, name: str) -> str:
    return sheet_page(_stored_levels(folder, name))
