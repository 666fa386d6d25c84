"""The sheets of the outside proof: see samples/blind/README.md."""

import json

from folders import SAMPLES

from nwsim.analyses.levels.sheet import Levels
from nwsim.studies.summary import from_json

BLIND = SAMPLES / "blind"
FAMILY = {"vladimir": "family:skill=0.2", "wilko": "family:skill=0.1"}
# What each was played with.
PROOFS = {
    "standard": {"policy": "casual"},
    "family": {"policy": "family:skill=0.7", "seat": FAMILY},
    "duds": {"policy": "casual", "box": BLIND / "duds" / "box.toml"},
}


def proven_levels(name):
    return from_json(json.loads((BLIND / name / "answer.json").read_bytes()), Levels)
