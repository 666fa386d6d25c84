"""What a cluster's workers are asked to run.

These are inner functions, which travel as code and name nothing of ours until they run. So the
scheduler needs no nwsim, and a worker without it, or with another, can say so.
"""

from collections.abc import Callable
from typing import Any

Answer = tuple[str, str, Any]  # its kind, the worker's address, and what that kind carries


def errands() -> tuple[Callable[[], dict[str, object]], Callable[..., Answer]]:
    def identify() -> dict[str, object]:
        try:
            from nwsim.play.versions import versions
        except ImportError:
            return {}
        return versions()

    def play_games(expected: dict[str, object], *parcel: Any) -> Answer:
        from distributed import get_worker

        address = get_worker().address
        if (found := identify()) != expected:
            return "stranger", address, found
        import pickle

        from nwsim.errors import PolicyError
        from nwsim.play.pools.parcels import play_parcel

        try:
            timed = play_parcel(*parcel)
        except PolicyError as error:
            return "policy failed", address, str(error)
        except Exception as error:
            return "failed", address, str(error) or repr(error)
        return ("played", address, pickle.dumps(timed)) if timed else ("no team", address, None)

    return identify, play_games
