"""Playing in processes, for a team with plain Python in it."""

from concurrent.futures import Future
from functools import partial
from multiprocessing import Pipe

from loky import BrokenProcessPool, ProcessPoolExecutor

from nwsim.background import DaemonPool
from nwsim.errors import RunError
from nwsim.play.chunks import Chunk, Timed
from nwsim.play.pools.child import start_child
from nwsim.play.pools.parcels import Packer, Parcel, play_parcel

DIED = (
    "a worker process died. It was killed, perhaps for want of memory, or the policy {name!r} "
    "crashed it."
)


class Processes:
    def __init__(self, count: int, packer: Packer) -> None:
        self._packer = packer
        self._lifeline = Pipe(duplex=False)
        self._executor = ProcessPoolExecutor(
            count, initializer=start_child, initargs=self._lifeline[:1]
        )
        # Only these threads hand work over, so Ctrl-C cannot strike while a process is half made.
        # There are two for each process, so that its next chunk is always waiting.
        self._couriers = DaemonPool(2 * count)

    def submit(self, chunk: Chunk) -> Future[Timed]:
        parcel = self._packer.packed(chunk)
        return self._couriers.submit(partial(self._play, parcel, chunk.team.name))

    def close(self) -> None:
        self._couriers.close()
        self._executor.shutdown(kill_workers=True)
        for end in self._lifeline:
            end.close()

    def _play(self, parcel: Parcel, name: str) -> Timed:
        try:
            return self._executor.submit(play_parcel, *parcel).result()
        except BrokenProcessPool:
            raise RunError(DIED.format(name=name)) from None
