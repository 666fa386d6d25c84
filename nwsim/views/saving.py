"""Writing a picture or a page where the user asked for it."""

import os
from pathlib import Path

from nwsim.errors import writing


def save(path: str | os.PathLike[str], content: bytes) -> None:
    with writing(path):  # Path.expanduser would raise for a name such as ~draft.png
        Path(os.path.expanduser(path)).write_bytes(content)  # noqa: PTH111
