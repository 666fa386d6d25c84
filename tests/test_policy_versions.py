"""Each built-in policy plays the stored games of its version, event by event.

After a deliberate change, raise the policy's number in `nwsim/ai/versions.py` and run this file as
a script. The script refuses to store other games under the same number.
"""

import hashlib
import json
import sys

import pytest
from folders import SAMPLES

from nwsim.ai import tips
from nwsim.ai.catalogue import catalogue
from nwsim.ai.teams import team_for
from nwsim.ai.versions import POLICY_VERSIONS
from nwsim.background import interruptibly
from nwsim.games.events import named_events
from nwsim.play.chunks import Chunk, TeamCache, play_timed
from nwsim.play.contract import trials

STORED = SAMPLES / "policy-games.json"


def digests(name):
    """`random` fills the roles that the policy does not play, since it reaches every question."""
    roles = catalogue().policies.values()
    team = team_for("/".join(name if name in role else "random" for role in roles))
    team = tips.with_tips(team, tips.TIPS[1:]) if name == tips.NAME else team
    found, seated = {}, TeamCache()
    for title, box, heroes in trials():
        digest = hashlib.sha256()
        for game in range(6 if name == "expert" else 40):
            chunk = Chunk(box, heroes, team, 1, game, 1, watched=True)
            events = named_events(play_timed(chunk, teams=seated)[0].log, box, heroes)
            for event in events:
                del event["moves"]  # the engine's own count of decisions
            digest.update(json.dumps(events, sort_keys=True).encode())
        found[f"{title}, {len(heroes)} heroes"] = digest.hexdigest()[:16]
    return found


def renewed(stored, versions):
    fresh = {name: {"version": number, "games": digests(name)} for name, number in versions.items()}
    for name in fresh.keys() & stored.keys():
        old, new = stored[name], fresh[name]
        if new["games"] != old["games"] and new["version"] <= old["version"]:
            sys.exit(f"{name} now plays differently. If that is meant, raise its version.")
    return fresh


def test_every_built_in_has_a_version():
    names = {name for role in catalogue().policies.values() for name in role}
    assert set(POLICY_VERSIONS) == names | {tips.NAME}


@pytest.mark.slow
@pytest.mark.parametrize("name", POLICY_VERSIONS)
def test_a_built_in_plays_the_stored_games_of_its_version(name):
    stored = json.loads(STORED.read_text())[name]
    games = interruptibly(lambda: digests(name))  # in one thread, where the team stays seated
    assert {"version": POLICY_VERSIONS[name], "games": games} == stored


def test_other_games_are_stored_only_under_a_higher_version(monkeypatch):
    monkeypatch.setitem(globals(), "digests", lambda name: {"a box": name})
    stored = {"never": {"version": 1, "games": {}}}
    with pytest.raises(SystemExit, match="raise its version"):
        renewed(stored, {"never": 1})
    assert renewed(stored, {"never": 2})["never"]["games"] == {"a box": "never"}


if __name__ == "__main__":
    games = renewed(json.loads(STORED.read_text()), POLICY_VERSIONS)
    STORED.write_text(json.dumps(games, indent=1) + "\n")
