"""Long studies: their memory and time, a cluster, the largest box, and Ctrl-C.

Keep the machine idle while it runs. `limits` needs Linux, and `ctrl_c` Linux or macOS.

python benchmarks/long_studies.py [PART ...]
"""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from loopback import LoopbackCluster, wait_until
from measuring import Figure, rate, report_parts, seconds_and_megabytes, seconds_of, side_by_side

import nwsim
from nwsim.ai.catalogue import catalogue
from nwsim.box import components as parts

RUN = ("-m", "nwsim", "run")
STORED_GAMES, CLUSTER_GAMES, LIMIT_GAMES = 10_000_000, 800_000, 2_000
CAP_BYTES = 2 * 10**9
ENDLESS_POLICY = """
from nwsim.policy import *
def sharing(game, box, memory):
    print(1)
    while random_below(memory, 2) < 2:
        pass
    return DEFER
"""


def stored(scratch: Path) -> Iterator[Figure]:
    def run(games: int) -> tuple[float, float]:
        # The shortest games, since they show the cost of storing most.
        options = ("--policy", "novice", "--players", "2", "--games", str(games), "--json")
        return seconds_and_megabytes(*RUN, *options, "--out", str(scratch / str(games)))

    games = STORED_GAMES
    folder = scratch / str(games)
    run(1)  # compiles
    start_up, tenth, (seconds, megabytes) = run(2)[0], run(games // 10)[0], run(games)
    yield Figure(f"{games:,} stored games, MB", megabytes, f"{seconds:.1f} s")
    took, megabytes = seconds_and_megabytes("-m", "nwsim", "report", str(folder))
    yield Figure("the report on them, MB", megabytes, f"{took:.1f} s")
    net = f"{(seconds - start_up) / (tenth - start_up):.1f} without the start-up"
    yield Figure("ten times the games, time", seconds / tenth, net)
    size = sum(file.stat().st_size for file in (folder / "games.parquet", *folder.glob("chunks/*")))
    files = f"{len(list(folder.glob('chunks/*')))} chunk files"
    yield Figure("bytes on disk for each game", size / games, files)
    took, megabytes = run(games)
    yield Figure("the same command again, seconds", took, f"{megabytes:.0f} MB")


def rows(scratch: Path) -> Iterator[Figure]:
    """A sweep at the limit of 10,000 rows, each with a box of its own."""
    varied = ("--vary", "cards.skull=0..99", "--vary", "cards.vega=0..99")
    options = ("--policy", "casual", "--players", "2", "--games", "5", "--json")
    sweep = ("-m", "nwsim", "sweep", *varied, *options, "--out", str(scratch))
    seconds_of(*RUN, *options, "--details")  # compiles
    for name, command in {
        "a stored sweep at the limit of rows": sweep,
        "the same command again": sweep,
        "the report on it": ("-m", "nwsim", "report", str(scratch)),
    }.items():
        seconds, megabytes = seconds_and_megabytes(*command)
        yield Figure(f"{name}, MB", megabytes, f"{seconds:.0f} s")


def cluster(scratch: Path) -> Iterator[Figure]:
    def games_a_second(**where: object) -> Callable[[], float]:
        def play() -> float:
            games = CLUSTER_GAMES
            nwsim.simulate(policy="casual", players=3, games=games, keep_games=False, **where)
            return games

        return partial(rate, play)

    nwsim.simulate(policy="casual", games=1)  # or each worker would compile
    with LoopbackCluster(scratch) as loopback:
        loopback.add_worker()
        loopback.add_worker()
        remote, local = games_a_second(scheduler=loopback.address), games_a_second(jobs=2)
        ratio, there, here = side_by_side(remote, local, 3)
    detail = f"{there:,.0f} and {here:,.0f} games a second"
    yield Figure("two Dask workers over two local jobs", ratio, detail)


def limits(scratch: Path) -> Iterator[Figure]:
    box = scratch / "limits.toml"
    box.write_text(box_at_the_limits(), encoding="utf-8")
    capped = (
        f"import resource; resource.setrlimit(resource.RLIMIT_AS, ({CAP_BYTES}, {CAP_BYTES}))\n"
        "from nwsim.cli import main; main()"
    )
    options = ("--box", str(box), "--games", str(LIMIT_GAMES), "--json")
    seconds_of(*RUN, "--games", "1", "--details")  # compiles
    seconds, megabytes = seconds_and_megabytes(
        "-c", capped, "run", *options, "--out", str(scratch / "study")
    )
    detail = f"with 2 GB of address space, in {seconds:.1f} s"
    yield Figure("a box at all the limits, MB", megabytes, detail)


def box_at_the_limits() -> str:
    ring = [f"place {n}" for n in range(parts.MAX_LOCATIONS)]
    crossroads = [f"x{n}" for n in range(parts.MAX_CROSSROADS)]
    roads = [[one, other, 5] for one, other in zip(ring, ring[1:] + ring[:1], strict=True)]
    ends = [f"{name}.{side}" for name in crossroads for side in parts.SIDES]
    roads += [[end, place, 5] for end, place in zip(ends, ring, strict=False)]
    spaces = len(ring) + 1 + len(crossroads) + 5 * len(roads)
    die = (parts.POWERS * parts.MAX_FACES)[: parts.MAX_FACES]

    def dealt(table: str, kinds: tuple[str, ...], total: int) -> dict[str, object]:
        return {f"{table}.{k}": len(range(n, total, len(kinds))) for n, k in enumerate(kinds)}

    values = {
        **dealt("cards", parts.CARDS, parts.MAX_CARDS),
        **dealt("tokens", parts.POWERS, parts.MAX_TOKENS),
        **{f"heroes.{hero}.dice": [die] * parts.MAX_DICE for hero in parts.HEROES},
        **dict.fromkeys(("rules.lives", "rules.max_lives"), parts.MAX_LIVES),
        "rules.step_die": [*range(1, parts.MAX_FACES), parts.MAX_ROLL],
        "monsters.cards": len(ring),
        "board.start": "home",
        "board.locations": ring,
        "board.roads": [*roads, ["home", ring[0], parts.MAX_SPACES - spaces]],
        **{f"board.crossroads.{name}": ["n", "e"] for name in crossroads},
    }
    return "".join(f"{key} = {json.dumps(value)}\n" for key, value in values.items())


def ctrl_c(scratch: Path) -> Iterator[Figure]:
    def seconds_to_end(when: Callable[[], object], *options: str, **environment: str) -> float:
        with log.open("wb") as errors:
            process = subprocess.Popen(
                [sys.executable, "-u", *RUN, "--games", "1e9", *options],
                stdout=subprocess.DEVNULL,
                stderr=errors,
                env={**os.environ, **environment},
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        try:
            wait_until(when)
            pressed = time.perf_counter()
            process.send_signal(signal.SIGINT)
            if process.wait(60) != 130:
                raise subprocess.CalledProcessError(process.returncode, process.args)
            return time.perf_counter() - pressed
        finally:
            process.kill()

    log, endless = scratch / "log", scratch / "endless.py"
    endless.write_text(ENDLESS_POLICY, encoding="utf-8")
    for team in catalogue().teams:
        out = scratch / team
        has_games = partial(lambda out: any(out.glob("chunks/*.zip")), out)
        seconds = seconds_to_end(has_games, "--policy", team, "--out", str(out))
        yield Figure(f"Ctrl-C during {team}, seconds", seconds)
    seconds = seconds_to_end(lambda: log.stat().st_size, "--policy", str(endless))
    yield Figure("Ctrl-C during a policy that never answers, seconds", seconds)
    worst = max(
        seconds_to_end(partial(time_passes, wait), NWSIM_CACHE_DIR=str(scratch / f"cache{wait}"))
        for wait in (2, 5, 8)
    )
    yield Figure("Ctrl-C while compiling, the worst of three, seconds", worst)


def time_passes(seconds: float) -> bool:
    time.sleep(seconds)
    return True


if __name__ == "__main__":
    report_parts(__doc__, stored, rows, cluster, limits, ctrl_c)
