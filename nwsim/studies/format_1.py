"""Reading studies of format 1, and going on with them. Frozen: it must not follow the engine.

Its chunk files hold raw memory. A member `SERIES/FIRST-END` has the games, and
`SERIES/FIRST-END.counts` the sums behind their details.
"""

import hashlib
import json
from zipfile import ZipFile

import numpy as np

from nwsim.ai.policy import Policy
from nwsim.box.contents import standard_box
from nwsim.engine.measures import record_type
from nwsim.engine.watching import Sums, trimmed
from nwsim.jit import Ints
from nwsim.play.chunks import Chunk, Played
from nwsim.studies.files import Manifest
from nwsim.studies.summary import Json

# A digest of the sources of the built-in policies, when each of them had version 1.
POLICIES_DIGEST = "d7dbfb92d5de"
MEASURES = ("outcome", "turns", "monsters_defeated")
_ROLES = ("movement", "crossroads", "sharing")
_TURNS = 1001
# The sums in the order of their words: the rows of each table, and the names of its columns.
_TABLES = (
    (12, ("card_drawn", "card_played", "card_shared", "card_discarded")),
    (3, (
        "hero_turns", "hero_turns_dead", "hero_fights", "hero_tokens_by_dice",
        "hero_tokens_by_cards", "hero_lives_to_misses", "hero_lives_to_skulls",
    )),
    (_TURNS, ("course_games", "course_lives", "course_pile")),
    (_TURNS * 4, ("lengths",)),
    (64, ("wins_by_lives",)),
    (64, ("wins_by_pile",)),
    (1, ("close_wins", "deaths_by_skull")),
)  # fmt: skip


def names_in(archive: ZipFile, member: str) -> list[str]:
    is_watched = f"{member}.counts" in archive.NameToInfo
    return [*MEASURES, *(name for _, names in _TABLES for name in names if is_watched)]


def read(archive: ZipFile, member: str) -> Played:
    planes = np.frombuffer(archive.read(member), np.uint8).reshape(2 * len(MEASURES), -1)
    columns = planes.T.copy().view("<i2").astype(np.int16)
    records = columns.view(record_type(MEASURES))[:, 0]
    if f"{member}.counts" not in archive.NameToInfo:
        return Played(records)
    return Played(records, _sums(np.frombuffer(archive.read(f"{member}.counts"), "<i8")))


def _sums(words: Ints) -> Sums:
    sums: Sums = {}
    for rows, names in _TABLES:
        table, words = np.split(words.astype(np.int64), [rows * len(names)])
        sums |= dict(zip(names, table.reshape(rows, -1).T, strict=True))
    sums["lengths"] = sums["lengths"].reshape(_TURNS, 4)
    return {name: trimmed(each) for name, each in sums.items()}


def series_digest(chunk: Chunk, manifest: Manifest) -> str:
    """The name under which a study with this manifest of format 1 stores a chunk's games."""
    known = {key for box in manifest["boxes"] for key in box["values"]}
    # A key that the box has gained since counts only if it is not at its default.
    default = standard_box().values
    values = {k: v for k, v in chunk.box.values.items() if k in known or v != default.get(k)}
    seats = [(seat, _policy(each, seat, manifest)) for seat, each in chunk.team.seated()]
    versions = {
        "rules_version": manifest["rules_version"],
        "policies_version": manifest["policies_version"],
    }
    parts = versions, values, chunk.heroes, json.dumps(seats, sort_keys=True)
    text = json.dumps([*parts, chunk.seed, chunk.watched], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def _policy(policy: Policy, seat: int, manifest: Manifest) -> Json:
    parameters = policy.defaults | dict(policy.parameters)
    described: Json = {"name": policy.name, "parameters": parameters, "path": ""}
    if policy.learned:
        described["weights"] = hashlib.sha256(policy.learned).hexdigest()
    if policy.is_plugin:  # its fingerprint can no longer be worked out, but the manifest has it
        role, digest = _ROLES[seat % len(_ROLES)], policy.file and policy.file.digest
        for stored in (team[role] for team in manifest["policies"]):
            if (stored["name"], stored.get("sha256")) == (policy.name, digest):
                described |= {k: stored[k] for k in stored.keys() & _OF_PLUGINS}
    return described


_OF_PLUGINS = {"sha256", "imports", "fingerprint"}
