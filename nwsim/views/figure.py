"""The figure that every chart is drawn on. It alone loads matplotlib, which takes a while."""

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

_lock = threading.RLock()


@contextmanager
def drawing(settings: Any = None) -> Iterator[None]:
    """One thread at a time, since matplotlib's settings and fonts belong to the whole process."""
    with _lock, rc_context(settings):
        yield


class Chart(Figure):
    """A figure that a notebook shows without pyplot."""

    rows_shown: int | None = None  # if it has room for only some

    def draw(self, renderer: Any) -> None:
        with drawing():
            super().draw(renderer)

    def savefig(self, *args: Any, **keywords: Any) -> None:
        with drawing():
            super().savefig(*args, **keywords)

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
