"""The manifest: all that is needed to play a study again."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any

from nwsim import __version__
from nwsim.ai.fingerprints import UNCACHEABLE, code_digest
from nwsim.ai.policy import Policy, Team
from nwsim.box.contents import Box
from nwsim.engine import RULES_VERSION
from nwsim.engine.state import ROLES
from nwsim.runs.details import Record
from nwsim.runs.plan import Setup

FORMAT = 1


def describe(setups: Sequence[Setup]) -> Record:
    """The set-ups, with each distinct box and team once."""
    boxes: dict[str, int] = {}
    teams: dict[Team, int] = {}
    rows = []
    for setup in setups:
        box = setup.box
        text = json.dumps({"name": box.name, "assumed": box.assumed, "values": dict(box.values)})
        rows.append(
            {
                "players": setup.players,
                "heroes": list(setup.heroes),
                "variant": setup.variant,
                "box": boxes.setdefault(text, len(boxes)),
                "policy": teams.setdefault(setup.team, len(teams)),
            }
        )
    return {"rows": rows, "boxes": [*map(json.loads, boxes)], "policies": [*map(_team, teams)]}


def identity(request: Mapping[str, Any], setups: Sequence[Setup]) -> dict[str, str]:
    """What makes two studies the same, part by part, so that a difference can be named."""
    described = describe(setups)
    parts = {**request, "rules version": RULES_VERSION, **described}
    return {
        part: hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
        for part, value in parts.items()
    }


def manifest_of(
    document: Record, study: dict[str, str], setups: Sequence[Setup], plain: Box
) -> Record:
    described = describe(setups)
    for row, result in zip(described["rows"], document["results"], strict=True):
        row["games"] = result["games"]
    return {
        "format": FORMAT,
        "rules_version": RULES_VERSION,
        "nwsim_version": __version__,
        "command": document["command"],
        "seed": document["seed"],
        "study": study,
        "assumed": {key: plain.values.get(key) for key in document["assumed"]},
        **described,
    }


def _team(team: Team) -> Record:
    roles = {
        role: {**_policy(policy), **({"defers_to": _policy(base)} if base else {})}
        for role, policy, base in zip(ROLES, team.policies, team.base, strict=True)
    }
    return {"name": team.name, **roles}


def _policy(policy: Policy) -> Record:
    described: Record = {
        "name": policy.name,
        "parameters": policy.defaults | dict(policy.parameters),
    }
    if policy.file:
        described |= {"path": str(policy.file.path), "sha256": policy.file.digest}
    if policy.is_plugin:
        known = policy.fingerprint and not policy.fingerprint.startswith(UNCACHEABLE)
        described["fingerprint"] = policy.fingerprint if known else code_digest(policy.function)
    return described
