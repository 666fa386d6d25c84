"""What programs rely on: Python names and arguments, flags, and JSON keys.

`public_names.txt` lists them all. A line may be added to it, and never changed or removed. To add
what is new, run `python tests/test_public_names.py`.
"""

import contextlib
import inspect
import io
import json
import shutil
import tempfile
from pathlib import Path

import nwsim
import nwsim.policy
import nwsim.rl
from nwsim.cli.app import app, whole_command
from nwsim.studies.requests import Options

PINNED = Path(__file__).with_name("public_names.txt")
POSITION, GAME = "position.toml", "game.json"
QUICK = "--policy casual --players 3 --games 20 --json"
COMMANDS = {
    "run": f"run --details {QUICK}",
    "compare": f"compare novice {QUICK}",
    "sweep": f"sweep --vary rules.lives=3,4 {QUICK}",
    "balance": f"balance --target 50% --vary cards.skull=0,1 {QUICK}",
    "sensitivity": f"sensitivity {QUICK}",
    "sensitivity --assumed": f"sensitivity --assumed --boxes 30 --variant easy {QUICK}",
    "tune": f"tune --budget 400 {QUICK}",
    "experiment": f"experiment empty.toml {QUICK}",
    "experiment --dry-run": f"experiment empty.toml --dry-run {QUICK}",
    "replay": f"replay --estimate {QUICK}",
    "run --from": f"run --from {POSITION} --games 20 --json",
    "replay --from": f"replay --from {POSITION} --json",
    "advise": f"advise {POSITION} --games 20 --json",
    "review": f"review {GAME} --games 2000 --json",
    "fit": f"fit {GAME} --won 2 --of 7 --games 20 --json",
    "levels": "levels --players 3 --games 20 --sheet s.html --json",
    "diagnose": f"diagnose --variant easy {QUICK} --games 400",
    "variants": "variants --json",
    "policies": "policies --json",
    "box show": "box show --json",
}
# The keys inside these are data: names of box values, parameters and the like.
OPEN_TABLES = {
    "set",
    "was",
    "values",
    "sources",
    "parameters",
    "vary",
    "changes",
    "heroes",
    "cards",
    "table",
    "stored_box",
    "monsters",
    "crossroads",
    "pile",
    "used",
}


def arguments(name, function):
    yield name
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.name != "self":
            position = f" at {place}" * (each.kind == each.POSITIONAL_OR_KEYWORD)
            is_many = each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
            required = " required" * (each.default is each.empty and not is_many)
            yield f"{name}({each.name}){position}{required}"


def members(name, thing):
    for member in (each for each in dir(thing) if not each.startswith("_")):
        owner = thing if isinstance(thing, type) else type(thing)
        home = next((cls for cls in owner.__mro__ if member in vars(cls)), owner)
        if home.__module__.startswith("nwsim"):
            value = inspect.getattr_static(thing, member)
            full = f"{name}.{member}"
            yield from arguments(full, value) if inspect.isfunction(value) else [full]


def python_names():
    for module in (nwsim, nwsim.policy, nwsim.rl):
        for name in module.__all__:
            full, value = f"{module.__name__}.{name}", getattr(module, name)
            is_made_by_users = name in ("VectorGames", *nwsim.rl.__all__)
            yield from (
                arguments(full, value) if inspect.isfunction(value) or is_made_by_users else [full]
            )
    for name in ("start", "load"):
        yield from arguments(f"Position.{name}", getattr(nwsim.Position, name))
    yield from (f"the option {name}" for name in Options.__annotations__)
    replay, games = nwsim.replay(policy="novice", players=3), nwsim.VectorGames(1, policy="novice")
    results = nwsim.simulate(policy="novice", games=1, details=True)
    things = {
        "Results": results,
        "Results.details": results.details,
        "Replay": replay,
        "Position": replay.position(),
        "Trace": (trace := nwsim.trace(policy="novice", games=1)),
        "VectorGames": games,
        "Step": games.reset(),
        "NachtwachtEnv": nwsim.rl.NachtwachtEnv(policy="novice"),
    }
    for name, thing in things.items():
        yield from members(name, thing)
    yield from (f"Results.summary column {column}" for column in results.summary)
    yield from (f"Trace.turns column {column}" for column in trace.turns)
    yield from (f"Trace.events column {column}" for column in trace.events)
    yield from (f"Results.games column {column}" for column in results.games)
    yield from (f"NachtwachtEnv info {key}" for key in things["NachtwachtEnv"].reset()[1])
    yield from (f"game.{name}" for name in nwsim.policy.Game.FIELDS if is_documented(name))
    yield from (f"box.{name}" for name in nwsim.policy.Tables.FIELDS if is_documented(name))


def is_documented(field):
    page = (PINNED.parents[1] / "docs" / "policies.md").read_text(encoding="utf-8")
    return any(f".{field}{end}" in page for end in "`[")


def flags(command, name="nwsim"):
    yield name
    for parameter in command.params:
        yield from (f"{name} {flag}" for flag in parameter.opts if flag.startswith("-"))
    for word, inner in getattr(command, "commands", {}).items():
        yield from flags(inner, f"{name} {word}")


def keys(value, path):
    if isinstance(value, list):
        for item in value:
            yield from keys(item, path)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            if key not in OPEN_TABLES:
                yield from keys(item, f"{path}.{key}")


def json_keys():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("empty.toml").write_text("format = 1")
        shutil.copy(PINNED.with_name("samples") / "position-format-1.toml", POSITION)
        nwsim.replay(players=2, policy="casual").save(GAME)
        for name, line in COMMANDS.items():
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                app(line.split(), standalone_mode=False)
            yield from keys(json.loads(printed.getvalue()), f"JSON of {name}: ")


def offered():
    return {*python_names(), *flags(whole_command()), *json_keys()}


def test_all_that_was_offered_still_is_and_all_that_is_offered_is_pinned():
    pinned, now = set(PINNED.read_text(encoding="utf-8").splitlines()), offered()
    assert sorted(pinned - now) == [], "these have gone, which breaks programs"
    assert sorted(now - pinned) == [], "these are new: pin them if they are meant to stay"


if __name__ == "__main__":
    lines = offered() | set(PINNED.read_text(encoding="utf-8").splitlines())
    PINNED.write_text("".join(f"{line}\n" for line in sorted(lines)), encoding="utf-8")
