"""The places where chunks are played: threads, processes or a cluster."""

from concurrent.futures import Future
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from nwsim.play.chunks import Chunk, Timed


class Pool(Protocol):
    def submit(self, chunk: "Chunk") -> "Future[Timed]": ...

    def close(self) -> None:
        """Gives up on all chunks, and returns within a second whatever they do."""
