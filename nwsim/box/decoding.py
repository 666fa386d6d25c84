"""From the bytes that an editor saved to text."""

import codecs
import re

from nwsim.errors import InputError

# UTF-32 comes first, since one of its marks begins with one of UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WORD_PROCESSORS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"%PDF")
_NOT_TEXT = "not plain text. Save it from a text editor such as Notepad, as UTF-8."


def decode(content: bytes) -> str:
    """The text, with every line ending in a line feed."""
    if content.startswith(_WORD_PROCESSORS):
        raise InputError(_NOT_TEXT)
    try:
        if encoding := _wide_encoding(content):
            text = content.decode(encoding)
        else:
            text = "".join(map(_narrow_line, content.splitlines(keepends=True)))
    except UnicodeDecodeError:
        raise InputError(_NOT_TEXT) from None
    # Pasting leaves invisible marks anywhere, and DOS tools end a file with Ctrl-Z.
    text = re.sub("[\ufeff\u200b]", "", text).rstrip("\x1a\0")
    if "\0" in text:
        raise InputError(_NOT_TEXT)
    return re.sub("\r\r?\n|\r", "\n", text)


def _wide_encoding(content: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows by the zero half of each Latin letter.
    even, odd = content[::2].count(0), content[1::2].count(0)
    if abs(even - odd) > len(content) // 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _narrow_line(line: bytes) -> str:
    """Line by line, since a file that went through two editors can hold both encodings."""
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return line.removeprefix(codecs.BOM_UTF8).decode("cp1252")
