"""Writing a picture or a page where the user asked for it."""

import os
from pathlib import Path

from nwsim.errors import InputError, quote


def save(path: str | os.PathLike[str], content: bytes) -> None:
    try:
        Path(path).expanduser().write_bytes(content)
    except FileNotFoundError:
        reason = f"there is no folder {quote(str(Path(path).parent), 200)}"
    except (OSError, ValueError, RuntimeError) as error:
        reason = (getattr(error, "strerror", None) or str(error)).lower().rstrip(".")
    else:
        return
    raise InputError(f"cannot write {quote(os.fspath(path), 200)}: {reason}.")
