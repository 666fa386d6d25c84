"""A plug-in's fingerprint follows the user's code, and not the layout of nwsim."""

from dataclasses import replace

import pytest

import nwsim.policy
from nwsim.ai.builtin.casual import Habits
from nwsim.ai.plugins.reach import UNSURE, Reach
from nwsim.engine.driver import Memory

PLUGIN = """
import nwsim
from nwsim.policy import *
from nwsim.policy import hit_chance as helper

class Nerves(Memory):
    hoards: float = 0.9
    seen: list[int] = [0, 0]

def sharing(game, box, memory):
    if helper(game, box, 0, 0) > random_fraction(memory) and nwsim.policy.has(game.alive, 0):
        return PASS + memory.seen[0]
    return DEFER
"""


def fingerprint_of(source, **imported):
    scope = {"__name__": "idea", **imported}
    exec(source, scope)
    digest = Reach(scope["sharing"], scope["Nerves"]).fingerprint
    assert not digest.startswith(UNSURE)
    return digest


def test_it_stays_when_the_helpers_move_or_change_their_inner_names(monkeypatch):
    before = fingerprint_of(PLUGIN)
    for helper in (nwsim.policy.hit_chance, nwsim.policy.random_fraction, nwsim.policy.has):
        monkeypatch.setattr(helper, "__module__", "nwsim.elsewhere")
        monkeypatch.setattr(helper, "__name__", "renamed")
    monkeypatch.setattr(Memory, "__module__", "nwsim.elsewhere")
    monkeypatch.setattr(nwsim, "seen", nwsim.policy, raising=False)  # as a new module would
    assert fingerprint_of(PLUGIN) == before


def test_it_stays_when_memory_gets_another_private_field(monkeypatch):
    before = fingerprint_of(PLUGIN)
    added = replace(Memory.FIELDS["_stream"], name="_added", offset=Memory.WORDS)
    monkeypatch.setattr(Memory, "FIELDS", Memory.FIELDS | {"_added": added})
    monkeypatch.setattr(Memory, "WORDS", Memory.WORDS + 1)
    assert fingerprint_of(PLUGIN) == before


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("hit_chance as", "distance as"),
        ("policy.has", "policy.only"),
        ("hoards: float = 0.9", "hoards: int = 1"),
        ("hoards: float", "caution: float = 0.1\n    hoards: float"),
        ("[0, 0]", "[0, 0, 0]"),
        ("list[int]", "list[float]"),
        ("Nerves(Memory)", "Nerves(Habits)"),
    ],
)
def test_it_changes_with_all_that_changes_the_compiled_code(old, new):
    assert fingerprint_of(PLUGIN.replace(old, new), Habits=Habits) != fingerprint_of(PLUGIN)
