"""The chance to win on the box at hand: fitted on first use, and then kept on disk."""

import hashlib
import os
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, lru_cache
from pathlib import Path

import msgspec
import numpy as np
from platformdirs import user_cache_path

from nwsim.ai.builtin.expert.layers import weights_from
from nwsim.ai.forecasting.fitting import Fit, Report, fit_to
from nwsim.ai.forecasting.trials import code_digest
from nwsim.ai.versions import POLICY_VERSIONS
from nwsim.engine import RULES_VERSION
from nwsim.engine.tables import Tables
from nwsim.errors import notice
from nwsim.language import msg, tr

FITTING = msg("Fitting the chance to win to this box. That takes some seconds, but only once.")
FILES_KEPT, LOCK_SECONDS = 500, 90
_OF_A_START = ("_starts", "_turns_before", "_first_games", "_first_odds")  # no part of the box

_fits: dict[str, Fit] = {}


def fit_for(
    box: Tables,
    learned: bytes = b"",
    announce: Callable[[str], None] = notice,
    report: Report = lambda games, share: None,
) -> Fit:
    """`learned` is for a tuned `expert`. If there is a wait, `announce` and `report` hear of it."""
    if fit := known_fit(box, learned):
        return fit
    announce(tr(FITTING))
    key = _key(box, learned)
    with _locked(_path(key)):  # one fits, and the others wait for its file
        if not (fit := known_fit(box, learned)):
            _fits[key] = fit = fit_to(box, learned, report)
            _write(key, fit)
    return fit


def known_fit(box: Tables, learned: bytes = b"") -> Fit | None:
    key = _key(box, learned)
    if key not in _fits and (stored := _read(key)):
        _fits[key] = stored
    return _fits.get(key)


@cache
def _method() -> bytes:
    """All that a fit depends on, but for the box and the weights."""
    sources = b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))
    return repr((sources, code_digest(), POLICY_VERSIONS, RULES_VERSION)).encode()


@lru_cache(maxsize=4)
def _key(box: Tables, learned: bytes) -> str:
    digest = hashlib.sha256(_method() + weights_from(learned).tobytes())
    for name in box.FIELDS:
        if name not in _OF_A_START:
            value = np.ascontiguousarray(getattr(box, name))
            digest.update(repr(value.shape).encode() + value.tobytes())
    return digest.hexdigest()[:32]


def _path(key: str) -> Path:
    root = os.environ.get("NWSIM_CACHE_DIR") or user_cache_path("nwsim", appauthor=False)
    return Path(root, "forecasts", f"{key}.fit")


def _seal(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).hexdigest().encode()


def _read(key: str) -> Fit | None:
    with suppress(OSError):
        os.utime(_path(key))  # the files that were used last are kept
    with suppress(OSError):
        seal, _, content = _path(key).read_bytes().partition(b"\n")
        if seal == _seal(key, content):
            return msgspec.json.decode(content, type=Fit)
    return None


def _write(key: str, fit: Fit) -> None:
    path, content = _path(key), msgspec.json.encode(fit)
    draft = path.with_suffix(f".{uuid.uuid4().hex}")
    with suppress(OSError):  # a read-only folder or a full disk
        draft.write_bytes(_seal(key, content) + b"\n" + content)
        draft.replace(path)
        files = path.parent.glob("[0-9a-f]" * len(key) + ".*")
        for outdated in sorted(files, key=os.path.getmtime)[:-FILES_KEPT]:
            outdated.unlink()


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """If there is no lock to be had, each fits for itself, and all get the same."""
    from filelock import FileLock

    with ExitStack() as stack:
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            lock = FileLock(path.with_suffix(".lock"), LOCK_SECONDS, fallback_to_soft=False)
            stack.enter_context(lock)
        yield
