"""Making a guide for the family, and the guides so far."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from nwsim.analyses.guide import Guide, guide_page
from nwsim.analyses.levels.sheet import caveat
from nwsim.analyses.requests import GuideRequest
from nwsim.api.studies import analyse
from nwsim.app.family import Family
from nwsim.app.folder import GUIDE, Folder, Kind, store_answer, stored_answer
from nwsim.app.searches import Standing, box_beside, searching, standing_of, table_of
from nwsim.errors import InputError
from nwsim.language import tr
from nwsim.play.progress import Progress
from nwsim.views.names import box_name


class ListedGuide(msgspec.Struct):
    name: str
    box: str
    standing: Standing
    verdict: str
    tips: list[str]
    notes: list[str]


def find_guide(family: Family, progress: Progress, cancel: threading.Event) -> str:
    """A job, which runs in the folder. It returns the guide's name."""
    folder = Folder(Path.cwd())
    with searching(folder, GUIDE, "guide", family) as name:
        request = GuideRequest(box=folder.relative(box_beside(GUIDE), name), **table_of(family))
        answer = analyse(request, progress, cancel)._answer
        assert isinstance(answer, Guide)
        folder.write(Kind(GUIDE.before, "/sheet.html"), name, guide_page(answer).encode())
        store_answer(folder, GUIDE, name, answer)  # last, since this file lists the guide
    return name


def listed_guides(folder: Folder, family: Family) -> Iterator[ListedGuide]:
    for name in folder.names(GUIDE):
        with suppress(InputError):  # some other file
            guide = stored_answer(folder, GUIDE, name, Guide)
            yield ListedGuide(
                *(name, box_name(guide.box), standing_of(folder, GUIDE, name, family)),
                guide.verdict(),
                [tr(tip.text) for tip in guide.tips],
                [*guide.notes(), caveat(guide)],
            )


def page_of(folder: Folder, name: str) -> str:
    return guide_page(stored_answer(folder, GUIDE, name, Guide))
