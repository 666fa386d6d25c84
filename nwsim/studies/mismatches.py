"""In what a folder's study differs from the one that is asked for, in words."""

from collections.abc import Iterator, Mapping
from typing import Any

from nwsim.box.contents import standard_box
from nwsim.engine.state import ROLES
from nwsim.errors import Option, quote
from nwsim.language import tr
from nwsim.studies import format_1
from nwsim.studies.summary import Json, to_json


def mismatches(stored: Json, asked: Json) -> list[str]:
    """Both are manifests. The number of games is no difference, nor where a plug-in lies."""
    found = [*_values(_outline(stored), _outline(asked))]
    if stored.get("position") != asked.get("position"):
        found.append(tr("the games there begin at another position"))
    if stored["format"] == 1:
        if stored["policies_version"] != format_1.POLICIES_DIGEST:
            found.append(tr("the built-in policies there are from before they had versions"))
        stored = stored | {"policies": [*map(_with_versions, stored["policies"])]}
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
            old, new = (quote(side[key]) if key in side else "absent" for side in (there, here))
            yield tr(
                "{prefix}{key} is {old} there and {new} here",
                prefix=prefix,
                key=key,
                old=old,
                new=new,
            )


def _outline(manifest: Json) -> Json:
    return {
        tr("the command"): manifest["study"]["analysis"],
        tr("the seed"): manifest["seed"],
        tr("the rules version"): manifest["rules_version"],
    }


def _rows(stored: Json, asked: Json) -> Iterator[str]:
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


def _grid(manifest: Json) -> Json:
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


def _boxes(there: Json, here: Json) -> Iterator[str]:
    # A key that the box has gained since had its default there.
    standard = to_json(dict(standard_box().values))
    gained = {key: standard[key] for key in here["values"].keys() & standard.keys()}
    values = {key: gained[key] for key in gained if not key.startswith("board.")} | there["values"]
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
            "the policy is {name} there and {name2} here",
            name=quote(there["name"]),
            name2=quote(here["name"]),
        )
        return
    for role in ROLES:
        yield from _policies(there[role], here[role], tr("the {role} policy", role=role))
    for hero in new_seats:
        yield from (
            tr("for {hero}, {each}", hero=hero, each=each)
            for each in _teams(old_seats[hero], new_seats[hero])
        )


def _policies(there: Json, here: Json, title: str) -> Iterator[str]:
    if there["name"] != here["name"]:
        yield tr(
            "{title} is {name} there and {name2} here",
            title=title,
            name=quote(there["name"]),
            name2=quote(here["name"]),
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
