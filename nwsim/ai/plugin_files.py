"""Running a plug-in's file."""

import hashlib
import importlib
import sys
import traceback
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from nwsim.box.files import read_bytes
from nwsim.errors import InputError


@dataclass(frozen=True)
class PluginFile:
    path: Path
    source: bytes  # read once, so that an edit during a run changes nothing

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(path.absolute(), read_bytes(path))

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.source).hexdigest()

    def run(self) -> dict[str, Any]:
        """What the file defines. As a script would, it can import the files beside it."""
        module = ModuleType(f"nwsim_plugin_{self.digest[:16]}")
        module.__file__ = str(self.path)
        sys.modules[module.__name__] = module  # dataclasses look their module up
        loaded = set(sys.modules)
        sys.path.insert(0, str(self.path.parent))
        importlib.invalidate_caches()
        try:
            exec(compile(self.source, self.path, "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            raise InputError(f"{self.path.name} does not load: {blame_line(error)}") from error
        finally:
            sys.path.remove(str(self.path.parent))
            _forget_neighbours(set(sys.modules) - loaded, self.path.parent)
        return vars(module)

    def run_once(self) -> dict[str, Any]:
        return _run_once(self)


_run_once = lru_cache(maxsize=32)(PluginFile.run)


def _forget_neighbours(modules: set[str], folder: Path) -> None:
    """Python would keep serving them, after an edit and to a plug-in in another folder."""
    for name in modules:
        top, file = name.partition(".")[0], getattr(sys.modules[name], "__file__", None)
        homes = (folder / f"{top}.py", folder / top)
        if file and top != "nwsim" and any(Path(file).is_relative_to(home) for home in homes):
            del sys.modules[name]


def blame_line(error: BaseException) -> str:
    """An exception in one line, with the last place in the user's own code that it came through."""
    text = f"{type(error).__name__}: {error}"
    if "'int' object is not iterable" in text:
        text += "; loop over a set with each(...), and over a count with range(...)"
    package = str(Path(__file__).parents[1])
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith(package)]
    if not theirs:
        return text
    frame = [frame for frame in theirs if frame.filename == theirs[0].filename][-1]
    return f"{text} ({Path(frame.filename).name}, line {frame.lineno})"
