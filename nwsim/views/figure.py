"""The figure that every chart is drawn on. It alone loads matplotlib, which takes a while."""

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from matplotlib import rc_context, rcParams, rcParamsDefault
from matplotlib.figure import Figure

_lock = threading.RLock()
_inside = ContextVar("inside", default=False)
# A user's matplotlibrc may ask for TeX, or for white on white. The backend is never used.
_DEFAULTS: Any = {key: rcParamsDefault[key] for key in rcParamsDefault if key != "backend"}
_OF_SAVING = ("savefig.", "svg.", "pdf.")


@contextmanager
def drawing(settings: Any = None) -> Iterator[None]:
    """One thread at a time, since matplotlib's settings and fonts belong to the whole process."""
    with _lock, rc_context({**({} if _inside.get() else _DEFAULTS), **(settings or {})}):
        token = _inside.set(True)
        try:
            yield
        finally:
            _inside.reset(token)


class Chart(Figure):
    """A figure that a notebook shows without pyplot."""

    rows_shown: list[Any] | None = None  # if it is about only some of the answer's
    note = ""  # for its caption
    has_caption = False  # it says by itself what it shows and what is assumed

    def draw(self, renderer: Any) -> None:
        with drawing():
            super().draw(renderer)

    def savefig(self, *args: Any, **keywords: Any) -> None:
        own = {key: rcParams[key] for key in rcParams if key.startswith(_OF_SAVING)}
        with drawing(own):  # how a user wants files saved is theirs to say
            super().savefig(*args, **keywords)

    def keep_layout(self) -> None:
        """Once it has been drawn. Laying it out again would take longer than drawing it."""
        with drawing():
            self.set_layout_engine(None)

    def _repr_png_(self) -> bytes:
        return as_image(self, "png", dpi=90)


def as_image(figure: Figure, kind: str, dpi: float | None = None, settings: Any = None) -> bytes:
    """The same figure gives the same bytes."""
    picture = io.BytesIO()
    with drawing({"svg.hashsalt": "nwsim", **(settings or {})}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # it shows as a box, plainly enough
        metadata = {"Date": None} if kind == "svg" else None
        figure.savefig(picture, format=kind, dpi=dpi or "figure", metadata=metadata)
    return picture.getvalue()
