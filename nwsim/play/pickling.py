"""A chunk as bytes for another process, which may be on another machine."""

import hashlib
import pickle
import sys
import threading
from contextlib import ExitStack, nullcontext
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import cloudpickle

from nwsim.ai.agents import Agent
from nwsim.ai.plugins.compiling import compiled, fingerprinted
from nwsim.ai.plugins.reach import UNSURE
from nwsim.ai.policy import Team
from nwsim.errors import InputError
from nwsim.language import tr
from nwsim.play.chunks import Chunk, Timed, play_timed

TEAMS_KEPT = 64

_known_teams: dict[str, Team] = {}  # by digest, the last used last
_compared: set[object] = set()  # only once, since playing may fill a plug-in's own caches
_unpickling, _plain_play = threading.Lock(), threading.Lock()


class PickledChunk(NamedTuple):
    games: bytes  # all of the chunk but its team
    digest: str  # of `team`
    team: bytes | None  # may be left out for a process that has had it


class Pickler:
    """Pickles each team once. Use a new one for each run: a policy's object may change between."""

    def __init__(self) -> None:
        self._teams: WeakKeyDictionary[Team, tuple[str, bytes]] = WeakKeyDictionary()

    def pickled(self, chunk: Chunk) -> PickledChunk:
        if chunk.team not in self._teams:
            content = _pickle_team(chunk.team)
            self._teams[chunk.team] = hashlib.sha256(content).hexdigest(), content
        games = {name: value for name, value in vars(chunk).items() if name != "team"}
        return PickledChunk(pickle.dumps(games), *self._teams[chunk.team])

    def why_it_fails(self, chunk: Chunk) -> str:
        try:
            self.pickled(chunk)
        except Exception as error:
            return tr("it does not pickle: {error}", error=error)
        return ""


def _pickle_team(team: Team) -> bytes:
    """A function from the user's own module goes as its code, since a worker may lack the file."""
    loose: list[Any] = [p.function for _, p in team.seated() if p.is_plugin and not p.file]
    loose += [each.choose for each in loose if isinstance(each, Agent)]
    homes = {getattr(function, "__module__", "") for function in loose} & set(sys.modules)
    with ExitStack() as registered:
        for name in homes - cloudpickle.list_registry_pickle_by_value():
            if name.partition(".")[0] != "nwsim":
                cloudpickle.register_pickle_by_value(sys.modules[name])
                registered.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        return cloudpickle.dumps(team)


def play_pickled(games: bytes, digest: str, team: bytes | None) -> Timed | None:
    """None if the team was left out, and this process does not have it."""
    with _unpickling:
        if digest in _known_teams:
            known = _known_teams.pop(digest)
        elif team is None:
            return None
        else:
            known = _unpickle_team(team)
        _known_teams[digest] = known
        if len(_known_teams) > TEAMS_KEPT:
            del _known_teams[next(iter(_known_teams))]
    with nullcontext() if known.is_compiled else _plain_play:  # it need not be safe for threads
        return play_timed(Chunk(team=known, **_unpickle(games)))


def _unpickle(content: bytes) -> Any:
    try:
        return pickle.loads(content)
    except (ImportError, AttributeError) as error:
        raise InputError(
            tr(
                "it cannot read what it was sent ({error}). It needs the same nwsim and libraries.",
                error=error,
            )
        ) from error


def _unpickle_team(content: bytes) -> Team:
    sent: Team = _unpickle(content)
    for _, policy in sent.seated():
        if not policy.file or policy.fingerprint.startswith(UNSURE):
            continue
        if (known := (policy.file.reading, policy.attribute)) not in _compared:
            if policy.fingerprint != fingerprinted(policy).fingerprint:
                raise InputError(
                    tr(
                        "{policy} reads other values here than where it came from.",
                        policy=policy.name,
                    )
                )
            _compared.add(known)
    return compiled(sent) if sent.is_compiled else sent
