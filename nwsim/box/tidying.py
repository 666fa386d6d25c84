"""From TOML as people type it to strict TOML, noting the line of every key.

`tomllib` does the parsing, but it gives no lines and forgives nothing. This pass puts quotes round
bare keys and words, straightens curly quotes and lowers `True`. It moves nothing to another line.
"""

import json
import re
import tomllib
from collections.abc import Mapping

from nwsim.errors import InputError, quote
from nwsim.language import tr

# For each dotted key as typed: its own line, and then that of each item of its list.
Lines = Mapping[str, tuple[int, ...]]
KeyPath = tuple[str, ...]

MAX_DEPTH = 12
MAX_KEY_LENGTH = 200
MAX_KEYS = 2_000
MAX_PIECES = 100_000  # keys, values and marks

_SPACE = re.compile(r"[^\S\n]*+")
_COMMENT = re.compile(r"#[^\n]*+|```\w*+")  # the fence comes along with a pasted example
_GAP = re.compile(r"\s*+")
_REST_OF_LINE = re.compile(r"[^\n]*+")
_STRING = re.compile(
    r'''"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]|\\[^\n])*+"?'''
    r"""|'''(?:[^']|'(?!''))*+'{0,5}|'[^'\n]*+'?""",
    re.DOTALL,
)
_CURLY_STRING = re.compile(r"""[“”„][^“”"\n]*+[“”"]|[‘’‚](?:[^‘’'\n]|’(?=\w))*+[‘’']""")
_BARE_KEY = re.compile(r"""[^\n.=#\[\]{},"'“”„‘]++""")
_BARE_ITEM = re.compile(r"""[^\n=#\[\]{},"'“”„‘]++""")
_BARE_VALUE = re.compile(r"""[^\n=#\[\]{}"'“”„‘]++""")  # outside brackets, 0,7 is one value
_DIGITS = r"[0-9](?:_?[0-9])*+"
_TOML_SCALAR = re.compile(
    rf"[+-]?(?:inf|nan|(?:0|(?!0){_DIGITS})(?:\.{_DIGITS})?(?:[eE][+-]?{_DIGITS})?)"
    r"|0[xob][0-9a-fA-F_]+|[0-9]{4}-[0-9]{2}-[0-9]{2}.*"
)
# In Dutch 100.000 is not 100. As text it reaches a reader that knows whether a count is meant.
_MAYBE_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.000")


class LineError(InputError):
    """Text that cannot be read, from this line on."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


def tidy(text: str) -> tuple[str, Lines]:
    tidier = _Tidier(text)
    tidier.document()
    return "".join(tidier.output), {key: tuple(lines) for key, lines in tidier.lines.items()}


class _Tidier:
    """What it does not recognise it copies, for `tomllib` to refuse."""

    def __init__(self, text: str) -> None:
        self.text, self.at, self.line = text, 0, 1
        self.output: list[str] = []
        self.lines: dict[str, list[int]] = {}

    def document(self) -> None:
        table: KeyPath = ()
        given: dict[KeyPath, int] = {}
        self.gap()
        while self.at < len(self.text):
            line = self.line
            if self.copy("["):
                table, given = self.heading(), {}
            elif given.setdefault(path := self.pair(table, 0), line) != line:
                raise LineError(
                    line,
                    tr(
                        "{path} is on line {given} too.",
                        path=quote(".".join(path)),
                        given=given[path],
                    ),
                )
            self.take(_SPACE)
            self.output.append(self.take(_REST_OF_LINE))
            self.gap()

    def heading(self) -> KeyPath:
        self.copy("[")
        path = self.key(())
        if not self.copy("]"):
            raise LineError(self.line, tr("a heading needs its closing ], as in [cards]."))
        return path

    def pair(self, table: KeyPath, depth: int) -> KeyPath:
        path = self.key(table)
        if not self.copy("="):
            raise LineError(
                self.line, tr("expected key = value, a [heading], or # before a comment.")
            )
        self.value(path, depth, self.lines[".".join(path)])
        return path

    def key(self, path: KeyPath) -> KeyPath:
        while True:
            self.take(_SPACE)
            part = self.string() or _quoted(self.take(_BARE_KEY).strip())
            self.output.append(part)
            if len(part) > MAX_KEY_LENGTH:
                raise LineError(self.line, tr("expected a key, or # before a comment."))
            path = (*path, _unquoted(part))
            self.check_size(len(path))
            self.lines.setdefault(".".join(path), [self.line])
            if not self.copy("."):
                return path

    def value(self, path: KeyPath, depth: int, item_lines: list[int]) -> None:
        self.check_size(depth)
        if self.copy("["):
            self.items(path, depth + 1, item_lines)
        elif self.copy("{"):
            self.pairs(path, depth + 1)
        else:
            bare = _BARE_ITEM if depth else _BARE_VALUE
            self.output.append(self.string() or _scalar(self.take(bare).strip()))

    def items(self, path: KeyPath, depth: int, item_lines: list[int]) -> None:
        opened = self.line
        self.gap()
        while not self.copy("]"):
            item_lines.append(self.line)
            self.value(path, depth, [])
            ended = self.line
            self.gap()
            if not self.copy(",") and not self.text.startswith("]", self.at):
                raise LineError(
                    ended,
                    tr(
                        "a comma, a quote or a ] is missing in the list that opens on line "
                        "{opened}.",
                        opened=opened,
                    ),
                )
            self.gap()

    def pairs(self, path: KeyPath, depth: int) -> None:
        while not self.copy("}"):
            self.pair(path, depth)
            if not self.copy(",") and not self.text.startswith("}", self.at):
                raise LineError(self.line, tr("a comma or a } is missing."))

    def string(self) -> str:
        if curly := self.take(_CURLY_STRING):
            return json.dumps(curly[1:-1], ensure_ascii=False)
        text = self.take(_STRING)
        if text and (len(text) == 1 or text[-1] != text[0]):
            raise LineError(self.line, tr("a closing quote is missing."))
        return text

    def gap(self) -> None:
        """Passes empty lines and comments, and keeps only their line ends."""
        line = self.line
        self.take(_GAP)
        while self.take(_COMMENT):
            self.take(_GAP)
        self.output.append("\n" * (self.line - line))

    def copy(self, mark: str) -> bool:
        self.take(_SPACE)
        if found := self.text.startswith(mark, self.at):
            self.output.append(mark)
            self.at += 1
        return found

    def take(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self.text, self.at)
        text = match[0] if match else ""
        self.at += len(text)
        self.line += text.count("\n")
        return text

    def check_size(self, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise LineError(
                self.line, tr("nested more than {max_depth} deep.", max_depth=MAX_DEPTH)
            )
        if len(self.lines) > MAX_KEYS or len(self.output) > MAX_PIECES:
            raise LineError(self.line, tr("far more keys or values than any box needs."))


def _quoted(word: str) -> str:
    return json.dumps(word, ensure_ascii=False) if word else ""


def _unquoted(key: str) -> str:
    try:
        return tomllib.loads(f"key = {key}")["key"] if "\\" in key else key[1:-1]
    except ValueError:
        return key


def _scalar(word: str) -> str:
    if word.lower() in ("true", "false"):
        return word.lower()
    is_toml = _TOML_SCALAR.fullmatch(word) and not _MAYBE_THOUSANDS.fullmatch(word)
    return word if is_toml else _quoted(word)
