"""Describing a study in its manifest, and saying in what it differs from a stored one."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from nwsim import __version__, engine
from nwsim.ai.plugins.reach import UNSURE, code_digest
from nwsim.ai.policy import Policy, Team
from nwsim.ai.teams import builtin_team
from nwsim.ai.versions import POLICY_VERSIONS
from nwsim.box.components import HEROES
from nwsim.box.contents import Box, standard_box
from nwsim.box.stored import NEW_KEYS
from nwsim.engine.state import ROLES
from nwsim.errors import Option, quote
from nwsim.language import tr
from nwsim.play.chunks import Chunk
from nwsim.play.setups import Setup
from nwsim.studies import format_1
from nwsim.studies.files import FORMAT, Manifest, ManifestBox, ManifestRow
from nwsim.studies.summary import Json, Lazy, Summary, to_json

_team_texts: WeakKeyDictionary[Team, str] = WeakKeyDictionary()


@dataclass(frozen=True)
class Plan:
    """What a study is about to play."""

    header: Summary  # with no rows
    choices: Json
    setups: Sequence[Setup]
    plain_box: Box

    def manifest(self, played: Sequence[tuple[Setup, int]] = ()) -> Manifest:
        """`played` are the rows of the finished study, each with its number of games."""
        header, teams = self.header, dict[Team, int]()
        boxes: list[Box] = []
        numbers: dict[int, list[int]] = {}  # by hash, as whole keys would be too large

        def number_of(box: Box) -> int:
            alike = numbers.setdefault(hash(_identity(box)), [])
            for number in alike:
                if _identity(boxes[number]) == _identity(box):
                    return number
            alike.append(len(boxes))
            boxes.append(box)
            return alike[-1]

        def row(setup: Setup) -> ManifestRow:
            return {
                "players": setup.players,
                "heroes": list(setup.heroes),
                "variant": setup.variant,
                "box": number_of(setup.box),
                "policy": teams.setdefault(setup.team, len(teams)),
            }

        rows: list[ManifestRow] = [{**row(setup), "games": games} for setup, games in played]
        asked = [row(setup) for setup in self.setups]
        built_in = {each.name for team in teams for _, each in team.seated() if not each.is_plugin}
        manifest: Manifest = {
            "format": FORMAT,
            "rules_version": max(engine.rules_version(box) for box in boxes),
            "policies_version": ", ".join(f"{n} {POLICY_VERSIONS[n]}" for n in sorted(built_in)),
            "nwsim_version": __version__,
            "command": header.command,
            "seed": header.seed,
            "language": header.language,
            "study": {"analysis": header.analysis, "request": self.choices, "rows": asked},
            "assumed": {key: to_json(self.plain_box.values.get(key)) for key in header.assumed},
            "rows": rows,
            "policies": to_json([*map(_team, teams)]),
            "boxes": Lazy(_box, boxes),
        }
        if start := self.setups[0].start:
            manifest["position"] = start.as_table()
        return manifest


def _identity(box: Box) -> object:
    return box.name, box.assumed, tuple(box.values.items())


def _box(box: Box) -> ManifestBox:
    return to_json({"name": box.name, "assumed": box.assumed, "values": dict(box.values)})


def series_digest(chunk: Chunk) -> str:
    """Of all that decides what is stored for a game's number, and of nothing else.

    A value at its default is left out, so that a new key of the box renames no series.
    """
    if chunk.team not in _team_texts:
        seats = [
            (seat, _policy(policy) | {"path": "", "parameters": dict(policy.parameters)})
            for seat, policy in chunk.team.seated()
        ]
        team = chunk.team
        by_hero = [team.members.index(team.of(hero)) for hero in HEROES if team.seats]
        new = {hero: team.members.index(own) for hero, own in team.seats if hero not in HEROES}
        _team_texts[team] = json.dumps([*seats, *by_hero, *sorted(new.items())], sort_keys=True)
    default = standard_box().values
    values = {key: value for key, value in chunk.box.values.items() if value != default.get(key)}
    parts = engine.rules_version(chunk.box), values, chunk.heroes, _team_texts[chunk.team]
    start = [chunk.start.identity()] if chunk.start else []
    text = json.dumps([*parts, chunk.seed, chunk.watched, *start], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def _team(team: Team) -> Json:
    roles = {
        role: {**_policy(policy), **({"defers_to": _policy(base)} if base else {})}
        for role, policy, base in zip(ROLES, team.policies, team.base, strict=True)
    }
    seats = {"seats": {hero: _team(own) for hero, own in team.seats}} if team.seats else {}
    return {"name": team.name, **roles, **seats}


def _policy(policy: Policy) -> Json:
    described: Json = {
        "name": policy.name,
        "parameters": policy.defaults | dict(policy.parameters),
    }
    if policy.learned:
        described["weights"] = hashlib.sha256(policy.learned).hexdigest()
    if policy.file:
        described |= {"path": str(policy.file.path), "sha256": policy.file.digest}
        beside = policy.file.neighbours.values()
        described["imports"] = {file: hashlib.sha256(text).hexdigest() for file, text in beside}
    if policy.is_plugin:
        known = policy.fingerprint and not policy.fingerprint.startswith(UNSURE)
        described["fingerprint"] = policy.fingerprint if known else code_digest(policy.function)
        if policy.asks:
            asked = (each for team in policy.asks for each in builtin_team(team.name).policies)
            described["asks"] = {each.name: POLICY_VERSIONS[each.name] for each in asked}
    else:
        described["version"] = POLICY_VERSIONS[policy.name]
    return described


def mismatches(stored: Manifest, asked: Manifest) -> list[str]:
    """The number of games is no difference, nor where a plug-in lies."""
    # A study also plays boxes that it derives from those asked for, and its version covers them.
    versions = [engine.rules_version(box["values"]) for box in stored["boxes"]]
    asked = {**asked, "rules_version": max(asked["rules_version"], *versions)}
    found = [*_values(_basics(stored), _basics(asked))]
    if stored.get("position") != asked.get("position"):
        found.append(tr("the games there begin at another position"))
    if stored["format"] == 1:
        if stored["policies_version"] != format_1.POLICIES_DIGEST:
            found.append(tr("the built-in policies there are from before they had versions"))
        stored = {**stored, "policies": [*map(_with_versions, stored["policies"])]}
    if stored["study"]["analysis"] != asked["study"]["analysis"]:
        return found
    own = [*_values(stored["study"]["request"], asked["study"]["request"], tr("the option "))]
    return list(dict.fromkeys([*found, *(own or _rows(stored, asked))]))


def _with_versions(described: Json) -> Json:
    """A team or a policy of format 1. The journal tests a plug-in, in place of its fingerprint."""
    inner = {key: _with_versions(described[key]) for key in {*ROLES, "defers_to"} & set(described)}
    own = {"fingerprint": None} if "fingerprint" in described else {"version": 1}
    return described | inner | own


def _values(there: Mapping[str, Any], here: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key in {**there, **here}:
        if there.get(key) != here.get(key):
            old, new = (quote(side[key]) if key in side else tr("absent") for side in (there, here))
            yield tr(
                "{prefix}{key} is {old} there and {new} here",
                prefix=prefix,
                key=key,
                old=old,
                new=new,
            )


def _basics(manifest: Manifest) -> Json:
    return {
        tr("the command"): manifest["study"]["analysis"],
        tr("the seed"): manifest["seed"],
        tr("the rules version"): manifest["rules_version"],
    }


def _rows(stored: Manifest, asked: Manifest) -> Iterator[str]:
    old_rows, new_rows = stored["study"]["rows"], asked["study"]["rows"]
    there, here = _grid(stored), _grid(asked)
    if len(old_rows) != len(new_rows):
        yield from _values(there, here)
        return
    if parties := [*_values(there, here | {Option("policy"): there[Option("policy")]})]:
        yield from parties
        return
    for old, new in zip(old_rows, new_rows, strict=True):
        yield from _boxes(stored["boxes"][old["box"]], asked["boxes"][new["box"]])
        yield from _teams(stored["policies"][old["policy"]], asked["policies"][new["policy"]])


def _grid(manifest: Manifest) -> Json:
    rows = manifest["study"]["rows"]
    columns = {
        Option("players"): [str(row["players"]) for row in rows],
        Option("heroes"): ["+".join(row["heroes"]) for row in rows],
        Option("variant"): [row["variant"] for row in rows if row["variant"] != rows[0]["variant"]],
        Option("policy"): [manifest["policies"][row["policy"]]["name"] for row in rows],
    }
    grid: Json = {
        flag: ", ".join(dict.fromkeys(values)) for flag, values in columns.items() if values
    }
    return {**grid, tr("the number of rows"): len(rows)}


def _boxes(there: ManifestBox, here: ManifestBox) -> Iterator[str]:
    # A key that the box has gained since had its default there.
    standard = to_json(dict(standard_box().values))
    values = {key: standard[key] for keys in NEW_KEYS.values() for key in keys} | there["values"]
    yield from _values(values, here["values"], tr("the box value "))
    if values == here["values"]:
        old, new = ({"name": b["name"], tr("list of guesses"): b["assumed"]} for b in (there, here))
        yield from _values(old, new, tr("the box's "))


def _teams(there: Json, here: Json) -> Iterator[str]:
    has_other_members = any(there[role]["name"] != here[role]["name"] for role in ROLES)
    old_seats, new_seats = there.get("seats", {}), here.get("seats", {})
    if old_seats.keys() != new_seats.keys() or (
        has_other_members and there["name"] != here["name"]
    ):
        yield tr(
            "the policy is {there} there and {here} here",
            there=quote(there["name"]),
            here=quote(here["name"]),
        )
        return
    for role in ROLES:
        yield from _policies(there[role], here[role], tr("the {role} policy", role=role))
    for hero in new_seats:
        yield from (
            tr("for {hero}, {difference}", hero=hero, difference=each)
            for each in _teams(old_seats[hero], new_seats[hero])
        )


def _policies(there: Json, here: Json, title: str) -> Iterator[str]:
    if there["name"] != here["name"]:
        yield tr(
            "{title} is {there} there and {here} here",
            title=title,
            there=quote(there["name"]),
            here=quote(here["name"]),
        )
        return
    old, new = _sources(there), _sources(here)
    if edited := [file for file in {**old, **new} if old.get(file) != new.get(file)]:
        yield from (
            tr("the source of the policy file {file} has changed", file=file) for file in edited
        )
        return
    title = f"{title} {quote(here['name'])}"
    if there.get("version") != here.get("version"):  # its other parameters would only be noise
        old, new = ({"version": side.get("version")} for side in (there, here))
        yield from _values(old, new, tr("in {title}, ", title=title))
        return
    yield from _values(there["parameters"], here["parameters"], tr("in {title}, ", title=title))
    if "defers_to" in there and "defers_to" in here:
        yield from _policies(
            there["defers_to"], here["defers_to"], tr("the base of {title}", title=title)
        )
    if there.get("fingerprint") not in (None, here.get("fingerprint")):
        yield tr(
            "the code of {title}, a value that it reads, or Python's version has changed",
            title=title,
        )
    told = {"path", "parameters", "defers_to", "fingerprint"}
    old, new = ({key: side[key] for key in side if key not in told} for side in (there, here))
    yield from _values(old, new, tr("in {title}, ", title=title))


def _sources(policy: Json) -> Json:
    return {policy["name"]: policy.get("sha256"), **policy.get("imports", {})}
