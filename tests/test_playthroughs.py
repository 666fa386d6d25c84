"""Stored games, which pin the rules and the use of random numbers event by event.

After a deliberate change, raise the rules' version and run this file as a script to store them.
To add a game, write a file with just its "options" and run the script.
"""

import json
import shutil
import sys
from pathlib import Path

import pytest
from referee import judge

from nwsim.ai.teams import team_for
from nwsim.box.contents import lay_over, standard_box
from nwsim.box.layers import settings_layer
from nwsim.engine import rules_version
from nwsim.games.events import named_events
from nwsim.play.chunks import Chunk, play_chunk

FOLDER = Path(__file__).parent / "playthroughs"
PATHS = sorted(FOLDER.glob("*.json"))
each_playthrough = pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def write(path, stored):
    events = ",\n".join(json.dumps(event, separators=(",", ":")) for event in stored["events"])
    text = (
        f'{{"rules_version": {stored["rules_version"]},\n'
        f'"options": {json.dumps(stored["options"])},\n'
        f'"events": [\n{events}\n]}}\n'
    )
    path.write_text(text, encoding="utf-8", newline="\n")


def box_of(options):
    return lay_over(standard_box(), settings_layer(options["set"]))


def play(options):
    box, heroes, team = box_of(options), tuple(options["heroes"]), team_for(options["team"])
    chunk = Chunk(box, heroes, team, options["seed"], options["game"], 1, watched=True)
    events = named_events(play_chunk(chunk).log, box, heroes)
    # "moves" counts the engine's own decisions, which the rules do not fix.
    return [{key: value for key, value in event.items() if key != "moves"} for event in events]


def rewrite(folder, version_of):
    """Stores every game anew, or none."""
    fresh = {}
    for path in sorted(folder.glob("*.json")):
        stored = read(path)
        options = stored["options"]
        events, version = play(options), version_of(box_of(options))
        if "events" in stored and events != stored["events"] and version <= stored["rules_version"]:
            sys.exit(f"{path.name} now plays differently. If that is meant, raise RULES_VERSION.")
        judge(box_of(options).values, options["heroes"], events)
        fresh[path] = {"rules_version": version, "options": options, "events": events}
    for path, stored in fresh.items():
        write(path, stored)


@each_playthrough
def test_the_engine_still_plays_the_stored_game(path):
    stored = read(path)
    assert play(stored["options"]) == stored["events"]


@each_playthrough
def test_the_referee_accepts_the_stored_game(path):
    stored = read(path)
    judge(box_of(stored["options"]).values, stored["options"]["heroes"], stored["events"])


@each_playthrough
def test_the_stored_game_has_the_current_rules_version(path):
    assert read(path)["rules_version"] == rules_version(box_of(read(path)["options"]))


def test_the_stored_games_show_every_event_and_card():
    events = [event for path in PATHS for event in read(path)["events"]]
    assert {event["type"] for event in events} == {
        *("draw", "lay", "turn", "roll", "wait", "step", "turn_up", "throw", "remove"),
        *("defeat", "lose_life", "play", "refuse", "discard", "end"),
    }
    played = {event["card"] for event in events if event["type"] == "play"}
    assert played > {"bandage", "crossroad", "vega", "nightwatch"}


def test_changed_events_are_stored_only_under_a_higher_version(tmp_path):
    path = Path(shutil.copy(PATHS[0], tmp_path))
    original = read(path)
    older = {**original, "events": original["events"][:-1]}
    write(path, older)
    with pytest.raises(SystemExit, match="raise RULES_VERSION"):
        rewrite(tmp_path, rules_version)
    assert read(path) == older
    rewrite(tmp_path, lambda box: 99)
    assert read(path) == {**original, "rules_version": 99}


if __name__ == "__main__":
    rewrite(FOLDER, rules_version)
