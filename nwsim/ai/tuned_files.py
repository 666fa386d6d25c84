"""The file that `nwsim tune` writes: a policy's name, its parameters, and any learned weights."""

import base64
import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from nwsim.ai.builtin.expert.layers import STORED_TYPE, WEIGHTS_BY_FORMAT
from nwsim.ai.parameters import split_parameters
from nwsim.box.files import decode
from nwsim.errors import InputError, quote, reason_for, unknown
from nwsim.language import alternatives, msg, tr
from nwsim.user_files import read_bytes, user_path

SUFFIX = ".json"
_KINDS = {"format": int, "policy": str, "parameters": dict, "weights": str, "tuned_on": list}
_KIND_NAMES = {
    int: msg("a whole number"),
    str: msg("text"),
    dict: msg("an object"),
    list: msg("a list"),
}
LARGEST_WEIGHT = 1e4  # far above any that training gives, and far below where sums overflow


def split_file(text: str) -> tuple[str, str] | None:
    """The path and the parameters, if a policy is given as a plug-in or a tuned file."""
    match = re.fullmatch(r"(.*\.(?:py|json))(?::(.*))?", text, re.IGNORECASE)
    return (match[1], match[2] or "") if match else None


def is_tuned_file(text: str) -> bool:
    parts = split_file(text)
    return parts is not None and parts[0].lower().endswith(SUFFIX)


@dataclass(frozen=True)
class TunedFile:
    policy: str  # as --policy takes it; a plug-in's path is relative to this file
    parameters: Mapping[str, object]
    learned: bytes = b""

    @classmethod
    def read(cls, path: Path) -> Self:
        content = read_bytes(path)
        try:
            return cls._checked(json.loads(decode(content), object_pairs_hook=_without_duplicates))
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except (ValueError, RecursionError) as error:
            raise InputError(
                tr("{path}: not valid JSON: {error}.", path=path, error=reason_for(error))
            ) from None

    @classmethod
    def _checked(cls, keys: Any) -> Self:
        _check(keys)
        learned = _weights_in(keys["weights"], keys["format"]) if "weights" in keys else b""
        return cls(keys["policy"], keys.get("parameters", {}), learned)

    @classmethod
    def of(cls, argument: str, path: Path) -> Self:
        """What a file at `path` says for a --policy. It never leans on another tuned file."""
        parameters: dict[str, object] = {}
        if (parts := split_file(argument)) and is_tuned_file(argument):
            earlier = cls.read(user_path(parts[0]))
            parameters = {**earlier.parameters, **split_parameters(parts[1])}
            argument = earlier.argument(user_path(parts[0]))
        if parts := split_file(argument):
            plugin = user_path(parts[0]).absolute()
            with suppress(ValueError):  # on Windows, from one drive to another
                plugin = Path(os.path.relpath(plugin, path.absolute().parent))
            argument = f"{plugin.as_posix()}:{parts[1]}" if parts[1] else plugin.as_posix()
        return cls(argument, parameters)

    def argument(self, path: Path) -> str:
        """Its policy as --policy takes it, if the file lies at `path`."""
        return str(path.parent / self.policy) if split_file(self.policy) else self.policy

    def as_text(self, tuned_on: list[Any]) -> str:
        """The formats differ only in the number of weights, so a file without any has the first."""
        formats = {size * STORED_TYPE.itemsize: n for n, size in WEIGHTS_BY_FORMAT.items()}
        keys = {
            "format": formats.get(len(self.learned), 1),
            "policy": self.policy,
            "tuned_on": tuned_on,
            "parameters": dict(self.parameters),
        }
        if self.learned:
            keys["weights"] = base64.b64encode(self.learned).decode()
        return json.dumps(keys, indent=1) + "\n"


def _without_duplicates(pairs: list[tuple[str, object]]) -> dict[str, object]:
    table: dict[str, object] = {}
    for key, value in pairs:
        if key in table:
            raise InputError(tr("{key} is there twice. Keep one.", key=quote(key)))
        table[key] = value
    return table


def _check(keys: Any) -> None:
    if not isinstance(keys, dict) or not {"format", "policy"} <= set(keys):
        raise InputError(tr("not a policy that nwsim tune wrote: it needs 'format' and 'policy'."))
    if keys["format"] not in [*WEIGHTS_BY_FORMAT]:
        raise InputError(
            tr(
                "this nwsim reads format {format}, not {found}.",
                format=alternatives(map(str, WEIGHTS_BY_FORMAT)),
                found=quote(keys["format"]),
            )
        )
    for key, value in keys.items():
        if key not in _KINDS:
            raise InputError(unknown(msg("key"), key, _KINDS))
        if not isinstance(value, _KINDS[key]):
            raise InputError(
                tr(
                    "{key} must be {kind}, not {value}.",
                    key=key,
                    kind=tr(_KIND_NAMES[_KINDS[key]]),
                    value=quote(value),
                )
            )
    if is_tuned_file(keys["policy"]):
        raise InputError(tr("policy must be a built-in or a plug-in, not another tuned file."))


def _weights_in(text: str, format: int) -> bytes:
    try:
        learned = base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        learned = b""
    is_whole = len(learned) == WEIGHTS_BY_FORMAT[format] * STORED_TYPE.itemsize
    if not is_whole or not (np.abs(np.frombuffer(learned, STORED_TYPE)) < LARGEST_WEIGHT).all():
        raise InputError(
            tr(
                "the weights are damaged: they must be {weights:,} ordinary numbers.",
                weights=WEIGHTS_BY_FORMAT[format],
            )
        )
    return learned
