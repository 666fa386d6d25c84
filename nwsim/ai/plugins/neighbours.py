"""The modules that a plug-in imports from its own folder.

Their sources are kept with the plug-in, so that it also loads where that folder does not exist.
"""

import importlib
import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.abc import MetaPathFinder, SourceLoader
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import spec_from_loader
from pathlib import Path
from typing import NamedTuple


class Neighbour(NamedTuple):
    file: str  # from the plug-in's folder, with forward slashes
    source: bytes


Neighbours = dict[str, Neighbour]  # by module name

_one_at_a_time = threading.RLock()


@contextmanager
def importing_beside(plugin: Path, kept: Neighbours) -> Iterator[None]:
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
