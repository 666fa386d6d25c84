"""The manifest: all that is needed to play a study again."""

import hashlib
import json
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from nwsim import __version__
from nwsim.ai.plugins.fingerprints import UNCACHEABLE, code_digest
from nwsim.ai.policy import Policy, Team
from nwsim.box.contents import Box
from nwsim.engine.state import ROLES
from nwsim.play.chunks import Chunk
from nwsim.play.setups import Setup
from nwsim.play.versions import versions
from nwsim.studies.details import Record
from nwsim.studies.documents import as_stored

FORMAT = 1

_team_texts: WeakKeyDictionary[Team, str] = WeakKeyDictionary()


class Manifest:
    """Its `study` is what was asked, and its `rows` are what that led to."""

    def __init__(
        self, footing: Record, request: Record, setups: Sequence[Setup], plain: Box
    ) -> None:
        self._footing, self._request, self._setups, self._plain = footing, request, setups, plain

    def as_json(self, played: Sequence[tuple[Setup, int]] = ()) -> Record:
        """`played` are the rows of the finished study, each with its number of games."""
        footing, boxes, teams = self._footing, dict[str, int](), dict[Team, int]()

        def row(setup: Setup) -> Record:
            box = setup.box
            text = json.dumps({"name": box.name, "assumed": box.assumed, "values": {**box.values}})
            return {
                "players": setup.players,
                "heroes": setup.heroes,
                "variant": setup.variant,
                "box": boxes.setdefault(text, len(boxes)),
                "policy": teams.setdefault(setup.team, len(teams)),
            }

        rows = [{**row(setup), "games": games} for setup, games in played]
        asked = [row(setup) for setup in self._setups]
        manifest = {
            "format": FORMAT,
            **versions(),
            "nwsim_version": __version__,
            "command": footing["command"],
            "seed": footing["seed"],
            "study": {"analysis": footing["analysis"], "request": self._request, "rows": asked},
            "assumed": {key: self._plain.values.get(key) for key in footing["assumed"]},
            "rows": rows,
            "policies": [*map(_team, teams)],
        }
        return as_stored(manifest) | {"boxes": [*map(json.loads, boxes)]}


def digest_of_games(chunk: Chunk) -> str:
    """Of all that decides what is stored for a game's number, and of nothing else."""
    if chunk.team not in _team_texts:
        seats = [(seat, _policy(policy) | {"path": ""}) for seat, policy in chunk.team.seated()]
        _team_texts[chunk.team] = json.dumps(seats, sort_keys=True)
    setup = {**chunk.box.values}, chunk.heroes, _team_texts[chunk.team]
    text = json.dumps([versions(), *setup, chunk.seed, chunk.watched], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:24]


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
    if policy.learned:
        described["weights"] = hashlib.sha256(policy.learned).hexdigest()
    if policy.file:
        described |= {"path": str(policy.file.path), "sha256": policy.file.digest}
        beside = policy.file.neighbours.values()
        described["imports"] = {file: hashlib.sha256(text).hexdigest() for file, text in beside}
    if policy.is_plugin:
        known = policy.fingerprint and not policy.fingerprint.startswith(UNCACHEABLE)
        described["fingerprint"] = policy.fingerprint if known else code_digest(policy.function)
    return described
