"""What programs rely on: the Python names, flags and JSON keys that the manual shows.

Each line of `public_names.txt` has an owner and its names. `python tests/test_public_names.py`
adds what the manual has gained, and drops what it no longer shows.
"""

import contextlib
import inspect
import io
import json
import re
import tempfile
from pathlib import Path

import msgspec.inspect
import pytest
from folders import ROOT

import nwsim
import nwsim.policy
import nwsim.rl
from nwsim.analyses import analysis_named
from nwsim.analyses.requests import requests
from nwsim.cli.app import app, whole_command
from nwsim.studies.summary import OF_LANGUAGE, RowFigures

PINNED = ROOT / "tests/public_names.txt"
QUICK = {"policy": "novice", "games": 1}
# The JSON of an analysis is typed, and needs no games. These are the other commands.
PRINTED = {
    "experiment --dry-run": "experiment empty.toml --dry-run --policy novice --players 3",
    "replay": "replay --policy casual --players 3 --estimate",
    "variants": "variants",
    "policies": "policies",
    "box show": "box show",
}
# The keys inside these are data: names of box values, parameters and the like.
OPEN_TABLES = {"set", "values", "sources", "parameters", "heroes", "table", "stored_box", "start"}


def manual():
    """Every word that stands in code, in a page for users."""
    pages = {ROOT / "README.md", *ROOT.glob("docs/*.md")} - {ROOT / "docs/architecture.md"}
    text = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    code = " ".join(re.findall(r"(?s)```.*?```|`[^`]+`", text))
    return {*re.findall(r"(?<![\w-])--[\w-]+", code), *re.findall(r"\w+", code)}


def is_shown(name, words):
    """A name may be a path of keys, and an argument may have its place after an @."""
    return {*name.partition("@")[0].split(".")} <= words


def arguments(owner, function):
    parameters = (p for p in inspect.signature(function).parameters.values() if p.name != "self")
    for place, each in enumerate(parameters):
        yield f"{owner}()", each.name + f"@{place}" * (each.kind == each.POSITIONAL_OR_KEYWORD)


def members(owner, thing):
    for name in (each for each in dir(thing) if not each.startswith("_")):
        home = next((cls for cls in type(thing).__mro__ if name in vars(cls)), type(thing))
        if home.__module__.startswith("nwsim"):
            yield owner, name
            if inspect.isfunction(value := inspect.getattr_static(thing, name)):
                yield from arguments(f"{owner}.{name}", value)


def python_names():
    for module in (nwsim, nwsim.policy, nwsim.rl):
        for name in module.__all__:
            yield module.__name__, name
            value = getattr(module, name)
            if inspect.isfunction(value) or name in ("VectorGames", *nwsim.rl.__all__):
                yield from arguments(f"{module.__name__}.{name}", value)
    for name in ("start", "load"):
        yield from arguments(f"Position.{name}", getattr(nwsim.Position, name))
    replay, games = nwsim.replay(policy="novice", players=3), nwsim.VectorGames(1, policy="novice")
    results, trace = nwsim.simulate(details=True, **QUICK), nwsim.trace(**QUICK)
    environment = nwsim.rl.NachtwachtEnv(policy="novice")
    things = {
        "Results": results,
        "Results.details": results.details,
        "Replay": replay,
        "Position": replay.position(),
        "Trace": trace,
        "VectorGames": games,
        "Step": games.reset(),
        "NachtwachtEnv": environment,
    }
    for owner, thing in things.items():
        yield from members(owner, thing)
    tables = {
        "columns of Results.summary": results.summary,
        "columns of Results.games": results.games,
        "columns of Trace.turns": trace.turns,
        "columns of Trace.events": trace.events,
        "info of NachtwachtEnv": environment.reset()[1],
        "a policy's game": nwsim.policy.Game.FIELDS,
        "a policy's box": nwsim.policy.Tables.FIELDS,
    }
    yield from ((owner, name) for owner, table in tables.items() for name in table)


def flags(command, owner="nwsim"):
    for parameter in command.params:
        yield from ((f"$ {owner}", flag) for flag in parameter.opts if flag.startswith("--"))
    for word, inner in getattr(command, "commands", {}).items():
        yield f"$ {owner}", word
        yield from flags(inner, f"{owner} {word}")


def typed_keys(kind):
    for field in getattr(kind, "fields", ()):
        if field.encode_name not in OF_LANGUAGE:
            yield field.encode_name
            inner = getattr(getattr(field.type, "item_type", None), "cls", None)
            if inner is not RowFigures or field.name == "rows":  # a row's keys stand once
                yield from (f"{field.encode_name}.{key}" for key in typed_keys(field.type))
    for inner in getattr(kind, "types", [kind.item_type] if hasattr(kind, "item_type") else ()):
        yield from typed_keys(inner)


def printed_keys(value):
    if isinstance(value, list):
        yield from (key for item in value for key in printed_keys(item))
    elif isinstance(value, dict):
        for key, item in value.items():
            yield key
            if key not in OPEN_TABLES:
                yield from (f"{key}.{inner}" for inner in printed_keys(item))


def json_keys():
    """Those that all analyses share stand only under `run`."""
    answers = {
        name: {*typed_keys(msgspec.inspect.type_info(analysis_named(name).ANSWER))}
        for name in {"assumed", *(each.COMMAND for each in requests())} - {"experiment"}
    }
    for name, keys in answers.items():
        assert keys >= answers["run"]
        own = keys if name == "run" else keys - answers["run"]
        yield from ((f"JSON of {name}", key) for key in own)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("empty.toml").write_text("games = 1")
        for name, line in PRINTED.items():
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                app([*line.split(), "--json"], standalone_mode=False)
            yield from (
                (f"JSON of {name}", k) for k in printed_keys(json.loads(printed.getvalue()))
            )


def offered():
    return {*python_names(), *flags(whole_command()), *json_keys()}


def pinned():
    lines = (line.split(": ") for line in PINNED.read_text(encoding="utf-8").splitlines())
    return {(owner, name) for owner, names in lines for name in names.split()}


@pytest.mark.slow
def test_all_that_is_pinned_is_still_offered():
    assert sorted(pinned() - offered()) == [], "these have gone, which breaks programs"


def test_only_what_the_manual_shows_is_pinned():
    words = manual()
    hidden = sorted(each for each in pinned() if not is_shown(each[1], words))
    assert hidden == [], "show these in the manual, or run python tests/test_public_names.py"


if __name__ == "__main__":
    words, by_owner = manual(), {}
    for owner, name in sorted(offered() | pinned()):
        if is_shown(name, words):
            by_owner.setdefault(owner, []).append(name)
    lines = (f"{owner}: {' '.join(names)}\n" for owner, names in by_owner.items())
    PINNED.write_text("".join(lines), encoding="utf-8")
