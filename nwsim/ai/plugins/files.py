"""Running a plug-in's file, with the modules that it imports from its own folder.

The sources of those neighbours are kept with it, so that it also loads where that folder is not.
"""

import hashlib
import importlib
import os
import sys
import threading
import traceback
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.abc import MetaPathFinder, SourceLoader
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, Self

from nwsim.errors import InputError
from nwsim.jit.cache import check_and_never_cache
from nwsim.language import tr
from nwsim.user_files import read_bytes


class Neighbour(NamedTuple):
    file: str  # from the plug-in's folder, with forward slashes
    source: bytes


Neighbours = dict[str, Neighbour]  # by module name

_one_at_a_time = threading.RLock()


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
            with _importing_beside(self.path, self.neighbours):
                exec(compile(self.source, self.path, "exec", dont_inherit=True), vars(module))
                for each in (module, *filter(None, map(sys.modules.get, self.neighbours))):
                    check_and_never_cache(vars(each).values())
        except (Exception, SystemExit) as error:
            raise InputError(
                tr(
                    "{path} does not load: {error}",
                    path=self.path.name,
                    error=blame_line(error),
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


@contextmanager
def _importing_beside(plugin: Path, kept: Neighbours) -> Iterator[None]:
    """Serves imports from `kept`, and adds to it those that are found in the plug-in's folder.

    None stays in `sys.modules`, or Python would serve it after an edit and to other plug-ins.
    """
    folder = plugin.parent
    importer = _Importer(folder, kept)
    with _one_at_a_time:
        hidden = {
            name: sys.modules.pop(name)
            for name, module in list(sys.modules.items())
            if name in kept or _is_neighbour(name, _file_of(module), folder)
        }
        sys.path.insert(0, str(folder))
        sys.meta_path.insert(sys.meta_path.index(PathFinder), importer)
        importlib.invalidate_caches()
        try:
            yield
        finally:
            sys.meta_path.remove(importer)
            sys.path.remove(str(folder))
            for name in kept:
                sys.modules.pop(name, None)
            sys.modules.update(hidden)


def _file_of(module: object) -> object:
    return getattr(module, "__dict__", {}).get("__file__")  # a lazy module must not be woken


def _is_neighbour(name: str, file: object, folder: Path) -> bool:
    top = name.partition(".")[0]
    homes = tuple(f"{folder}{os.sep}{top}{ending}" for ending in (".py", os.sep))
    is_source = isinstance(file, str) and file.endswith(".py") and file.startswith(homes)
    return is_source and top not in ("nwsim", "__main__")


class _Importer(MetaPathFinder, SourceLoader):  # type: ignore[misc]  # their stubs disagree
    def __init__(self, folder: Path, kept: Neighbours) -> None:
        self._folder, self._kept = folder, kept

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if name not in self._kept:
            self._keep_if_beside(name, PathFinder.find_spec(name, path))
        return spec_from_loader(name, self) if name in self._kept else None

    def _keep_if_beside(self, name: str, spec: ModuleSpec | None) -> None:
        if spec is None:
            return
        # A folder without __init__.py is kept as a package with an empty one.
        home = next(iter(spec.submodule_search_locations or []), "")
        file = Path(spec.origin) if spec.origin else Path(home, "__init__.py")
        if _is_neighbour(name, str(file), self._folder):
            source = file.read_bytes() if spec.origin else b""
            self._kept[name] = Neighbour(file.relative_to(self._folder).as_posix(), source)

    def get_filename(self, name: str) -> str:
        return str(self._folder / self._kept[name].file)

    def get_data(self, path: str) -> bytes:
        sources = {self.get_filename(name): each.source for name, each in self._kept.items()}
        return sources[path] if path in sources else Path(path).read_bytes()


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
