"""Brings nwsim/locale/nl.po up to date with the source: `python scripts/translations.py`.

New messages get an empty translation, which the tests refuse. Those that have gone are dropped.
"""

import ast
import io
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from nwsim.ai.catalogue import catalogue
from nwsim.app.server import script_messages
from nwsim.box.variants import builtin_changes
from nwsim.cli.app import whole_command
from nwsim.cli.languages import paragraphs
from nwsim.language import LOCALE_FOLDER

PACKAGE, DUTCH = LOCALE_FOLDER.parent, LOCALE_FOLDER / "nl.po"
KEYWORDS: Any = {"tr": (1,), "msg": (1,), "nouns": (1, 2), "plural": (2, 3), "counted": (2, 3)}
IN_STRINGS = {"parse_template_string": True}
Message = str | tuple[str, str]


def messages() -> list[Message]:
    found: list[Message] = []
    for path in sorted(PACKAGE.rglob("*.py")):
        found += _in_python(path)
    for path in sorted([*PACKAGE.rglob("*.html"), *PACKAGE.rglob("templates/*.js")]):
        method = "javascript" if path.suffix == ".js" else "jinja2.ext:babel_extract"
        found += [each[1] for each in extract_from_file(method, path, KEYWORDS, options=IN_STRINGS)]
    found += script_messages()  # Babel loses its way in a regular expression with a quote
    found += _in_help(whole_command())
    found += [each.summary for role in catalogue().policies.values() for each in role.values()]
    found += [change.description for change in builtin_changes().values()]
    return list(dict.fromkeys(filter(None, found)))


def _in_python(path: Path) -> Iterator[Any]:
    """Babel's own extractor does not look inside f-strings before Python 3.12."""
    calls = (n for n in ast.walk(ast.parse(path.read_bytes())) if isinstance(n, ast.Call))
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        places = KEYWORDS.get(getattr(call.func, "id", ""), ())
        texts = [getattr(each, "value", None) for n in places for each in call.args[n - 1 : n]]
        if texts and all(isinstance(text, str) for text in texts):
            yield tuple(texts) if len(texts) > 1 else texts[0]


def _in_help(command: Any) -> Iterator[str]:
    yield from (text for text in paragraphs(command) if not text.startswith("\b"))
    yield from (each.help for each in command.params)
    for inner in getattr(command, "commands", {}).values():
        yield from _in_help(inner)


def translations() -> dict[Any, Any]:
    with DUTCH.open("rb") as file:
        return {each.id: each.string for each in read_po(file) if each.id}


def write(known: Mapping[Any, Any]) -> None:
    fresh = Catalog("nl", project="nwsim", header_comment="# The Dutch of nwsim.", fuzzy=False)
    for message in messages():
        is_counted = isinstance(message, tuple)
        text = known.get(message, ("", "") if is_counted else "")
        fresh.add(message, text, context="count" if is_counted else None).flags.clear()
    written = io.BytesIO()
    write_po(written, fresh, width=100, no_location=True)
    # Babel's header names nobody, and its dates would change with every run.
    idle = r'"(Report-Msgid|POT-Creation|PO-Revision|Last-Trans|Language-Team|Generated-By).*\n'
    DUTCH.write_text(re.sub(idle, "", written.getvalue().decode()), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    write(translations())
