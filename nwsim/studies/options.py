"""The options that all commands that play games share, and the command line that gives them."""

import json
import os
from collections.abc import Iterator, Mapping
from typing import Any, TypedDict

from nwsim.ai.policy import Team
from nwsim.box.components import HEROES
from nwsim.box.contents import Box
from nwsim.box.layers import Settings
from nwsim.command_lines import shell_word, with_single_quotes
from nwsim.play.setups import BoxSource, Heroes, Players, Policies, Setup, Variants
from nwsim.quantities import listed

PathLike = str | os.PathLike[str]


class Options(TypedDict, total=False):
    players: Players
    heroes: Heroes
    games: int | str | None
    seed: int | str | None
    jobs: int | str | None
    scheduler: str | None
    policy: Policies
    box: BoxSource
    variant: Variants
    set: Settings | None
    out: PathLike | None
    keep_games: bool
    details: bool


_CHANGE_NO_FIGURE = ("jobs", "scheduler", "out", "keep_games", "details")


def reusable(value: Any) -> Any:
    """With lists in place of generators and arrays, since options are read more than once."""
    if isinstance(value, Mapping):
        return {key: reusable(item) for key, item in value.items()}
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(value) if isinstance(value, Iterator) else value


def command_line(command: str, options: Mapping[str, Any]) -> str | None:
    """The command that does what a Python call with these keywords does, if there is one."""
    words = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if name in _CHANGE_NO_FIGURE or value is None or value is False:
            continue
        if value is True:
            words.append(flag)
        elif name in ("players", "heroes"):
            words += [flag, ",".join(map(str, listed(value)))]
        else:
            items = assignments(value, name) if isinstance(value, Mapping) else listed(value)
            if any(
                callable(item) or (isinstance(item, Team) and not item.argument) for item in items
            ):
                return None
            texts = map(_word, items)
            if name in ("set", "vary"):
                texts = map(with_single_quotes, texts)
            words += [word for text in texts if text for word in (flag, text)]
    return " ".join(["nwsim", command, *map(shell_word, words)])


def arguments_of(setup: Setup) -> str | None:
    """The options that give just this row. There are none for a team put together in Python."""
    if not setup.team.argument:
        return None
    words = ["--players", str(setup.players)]
    if setup.heroes != HEROES[: len(setup.heroes)]:
        words += ["--heroes", ",".join(setup.heroes)]
    words += ["--policy", setup.team.argument, *setup.sources]
    for text in assignments(setup.settings):
        words += ["--set", with_single_quotes(text)]
    return " ".join(map(shell_word, words))


def assignments(settings: Mapping[str, Any], option: str = "set", prefix: str = "") -> list[str]:
    texts = []
    for key, value in settings.items():
        if isinstance(value, Mapping):
            texts += assignments(value, option, f"{prefix}{key}.")
        elif isinstance(value, str):
            texts.append(f"{prefix}{key}{'' if value.startswith(('+=', '-=')) else '='}{value}")
        else:
            text = json.dumps(value, separators=(",", ":"), ensure_ascii=False, default=_plain)
            texts.append(f"{prefix}{key}={text[1:-1] if option == 'vary' else text}")
    return texts


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else list(value)


def _word(value: Any) -> str:
    if isinstance(value, Team | Box):
        return value.argument if isinstance(value, Team) else value.file
    return str(value)
