"""Every built-in and every example keeps the contract, and the contract catches breaches."""

import json

import pytest
from folders import POLICIES

from nwsim.ai.catalogue import catalogue
from nwsim.ai.plugins.compiling import compiled
from nwsim.ai.teams import team, team_for
from nwsim.play.contract import check_contract

EXAMPLES = sorted(POLICIES.glob("*.py"))
# These compile a copy of the rules or of `expert` for themselves, and play games within games.
LONG_EXAMPLES = ("dry_runs.py", "rollouts.py")
BUILT_IN = [(role, name) for role, named in catalogue().policies.items() for name in named]


def breaches(made):
    return [finding.breach for finding in check_contract(compiled(made)) if finding.breach]


@pytest.mark.long
@pytest.mark.parametrize(("role", "name"), [pair for pair in BUILT_IN if pair[1] != "random"])
def test_a_built_in_keeps_the_contract_among_random_team_mates(role, name):
    assert breaches(team("random", **{role: name})) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", catalogue().teams)
def test_a_built_in_team_keeps_the_contract(name):
    assert breaches(team_for(name)) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "path",
    [pytest.param(p, marks=[pytest.mark.long] * (p.name in LONG_EXAMPLES)) for p in EXAMPLES],
    ids=lambda path: path.name,
)
def test_an_example_keeps_the_contract_and_is_compiled_unless_it_says_plain(path, command):
    done = command("policies", "check", path)
    assert done.returncode == 0, done.stdout
    assert "ok      Does all that with abilities" in done.stdout
    assert "does it always defer?" not in done.stdout or path.name != "save_the_cloak.py"
    assert ("plain Python, since" in done.stdout) == path.name.startswith("plain_")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return jump(12) if is_legal(game, box, jump(0)) and box.locations < 13 else DEFER",
         "On a tiny board"),
        ("return random.choice(list(legal_actions(game, box, memory)))", "went differently"),
        ("n = game.turns + 2**62\n    return DEFER if n * 4 > n * 2 > 0 else "
         "legal_actions(game, box, memory)[0]", "the games differ"),
    ],
)  # fmt: skip
def test_a_breach_is_caught(tmp_path, command, body, words):
    path = tmp_path / "idea.py"
    path.write_text(
        f"import random\nfrom nwsim.policy import *\ndef movement(game, box, memory):\n    {body}"
    )
    done = command("policies", "check", path)
    assert done.returncode == 1
    assert words in done.stdout


def test_the_list_has_a_line_for_each_built_in(command):
    lines = [line.split(maxsplit=1) for line in command("policies").stdout.splitlines()]
    for role, name in BUILT_IN:
        assert [name, catalogue().policies[role][name].summary] in lines
    listed = json.loads(command("policies", "--json").stdout)
    assert [each["name"] for each in listed["teams"]] == [
        "random",
        "novice",
        "casual",
        "family",
        "skilled",
        "expert",
    ]
