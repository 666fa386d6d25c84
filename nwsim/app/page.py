"""The one page, with the words and the lists that its scripts need."""

import json
import re
from functools import cache
from pathlib import Path

from nwsim.app.guard import MOST_BYTES, MOST_PHOTO_BYTES
from nwsim.box import components as parts
from nwsim.box.contents import standard_box
from nwsim.box.rulebook import is_stated
from nwsim.box.spelling import place_word, word
from nwsim.language import tr
from nwsim.views.board.naming import SIDE_NAMES
from nwsim.views.pages import render
from nwsim.views.readings import READINGS

STATIC = Path(__file__).with_name("static")


@cache
def _messages() -> list[str]:
    scripts = "".join(path.read_text(encoding="utf-8") for path in STATIC.glob("*.js"))
    return [json.loads(text) for text in re.findall(r'\btr\(\s*("(?:[^"\\]|\\.)*")', scripts)]


def app_page() -> str:
    box = standard_box()
    places = [box["board.start"], *box["board.locations"], *box["board.junctions"]]
    facts = {
        "messages": {message: tr(message) for message in _messages()},
        "words": {name: word(name) for name in (*parts.CARDS, *parts.FACES)},
        "places": {name: place_word(name) for name in places},
        "sides": [(side, tr(name)) for side, name in SIDE_NAMES.items()],
        "readings": [(f"readings.{name}", tr(each.question)) for name, each in READINGS.items()],
        "stated": list(filter(is_stated, box.values)),
        **{"cards": parts.CARDS, "powers": parts.POWERS, "faces": parts.FACES},
        **{"heroes": parts.HEROES, "held": parts.HELD_CARDS},
        **{"mostBytes": MOST_BYTES, "mostPhotoBytes": MOST_PHOTO_BYTES},
        "mostLocations": parts.MAX_LOCATIONS,
    }
    return render("app.html", facts=facts)
