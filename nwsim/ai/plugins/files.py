"""Running a plug-in's file."""

import hashlib
import sys
import traceback
import uuid
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from nwsim.ai.plugins.neighbours import Neighbours, importing_beside
from nwsim.errors import InputError
from nwsim.jit.cache import check_and_never_cache
from nwsim.language import tr
from nwsim.user_files import read_bytes


@dataclass(frozen=True)
class PluginFile:
    path: Path
    source: bytes  # read once, so that an edit during a run changes nothing
    neighbours: Neighbours = field(default_factory=dict, hash=False)  # filled by the first run
    # Each reading runs anew, also in a worker that lives on: a data file may have changed.
    reading: uuid.UUID = field(default_factory=uuid.uuid4)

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
        try:
            with importing_beside(self.path, self.neighbours):
                exec(compile(self.source, self.path, "exec", dont_inherit=True), vars(module))
                for each in (module, *filter(None, map(sys.modules.get, self.neighbours))):
                    check_and_never_cache(vars(each).values())
        except (Exception, SystemExit) as error:
            raise InputError(
                tr(
                    "{path} does not load: {blame_line}",
                    path=self.path.name,
                    blame_line=blame_line(error),
                )
            ) from error
        return vars(module)

    def run_once(self) -> dict[str, Any]:
        return _run_once(self)

    def __getstate__(self) -> dict[str, Any]:
        # A Windows path cannot be unpickled on a Linux worker.
        return {**vars(self), "path": self.path.as_posix()}

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields, path=Path(fields["path"]))


_run_once = lru_cache(maxsize=32)(PluginFile.run)


def blame_line(error: BaseException) -> str:
    """An exception in one line, with the last place in the user's own code that it came through."""
    text = f"{type(error).__name__}: {error}"
    if "'int' object is not iterable" in text:
        text += tr("; loop over a set with each(...), and over a count with range(...)")
    package = str(Path(__file__).parents[2])
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith(package)]
    if not theirs:
        return text
    frame = [frame for frame in theirs if frame.filename == theirs[0].filename][-1]
    return tr(
        "{text} ({name}, line {lineno})",
        text=text,
        name=Path(frame.filename).name,
        lineno=frame.lineno,
    )
