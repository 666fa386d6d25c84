"""Answers that the folder keeps as JSON. Their pages are made anew, so no stored page ever runs."""

import json
from typing import TypeVar

import msgspec

from nwsim.analyses.answers import Answer
from nwsim.app.folder import Folder, Kind
from nwsim.errors import InputError
from nwsim.language import tr
from nwsim.studies.summary import from_json, to_json

Stored = TypeVar("Stored", bound=Answer)


def store_answer(folder: Folder, kind: Kind, name: str, answer: Answer) -> None:
    folder.write(kind, name, json.dumps(to_json(answer), indent=1).encode())


def stored_answer(folder: Folder, kind: Kind, name: str, answer: type[Stored]) -> Stored:
    content = folder.read(kind, name)
    try:
        return from_json(json.loads(content), answer)
    except (ValueError, RecursionError, msgspec.ValidationError):
        reason = tr("damaged: it is not what nwsim wrote.")
        raise InputError(f"{folder.relative(kind, name)}: {reason}") from None
