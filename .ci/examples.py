"""Runs the examples in the README and the manual, each page in a folder of its own.

    python .ci/examples.py [--shell pwsh] [PAGE ...]

A block that starts with a comment such as `# my_idea.py` is saved under that name. Commands play
fewer games than they say, and `pip`, `pytest` and `nwsim app` are left out.
"""

import argparse
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"# (\w+\.(?:py|toml))\n")
PLAYS = re.compile(
    r"nwsim (run|compare|sweep|balance|sensitivity|experiment|tune|fit|diagnose|levels|guide)\b"
)
LEFT_OUT = re.compile(r"(pip|pytest|nwsim app|python (benchmarks|scripts|training|\.ci)/)")
DOCUMENTED_PORT = "8786"
SECONDS = 900


def commands(block: str) -> Iterator[str]:
    for line in block.splitlines():
        command = line.partition("  #")[0].strip()
        if "&&" in command:
            raise SystemExit(f"Windows PowerShell has no &&: {command}")
        if PLAYS.match(command) and "--precision" not in command:
            command += " --games 200"
            if command.startswith("nwsim tune"):
                command += " --budget 1000"
        if command and not LEFT_OUT.match(command):
            yield command


def free_port() -> str:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return str(probe.getsockname()[1])


def run(arguments: list[str], folder: Path, shown: str) -> None:
    start = time.monotonic()
    done = subprocess.run(arguments, cwd=folder, capture_output=True, text=True, timeout=SECONDS)
    if done.returncode:
        raise SystemExit(f"{done.stdout}{done.stderr}\n{shown} exits with {done.returncode}.")
    print(f"{time.monotonic() - start:5.1f} s  {shown}", flush=True)


def run_page(page: Path, shell: str) -> None:
    text, script = page.read_text(encoding="utf-8").replace(DOCUMENTED_PORT, free_port()), ""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for shipped in ("policies", "experiments"):
            shutil.copytree(ROOT / shipped, folder / shipped)
        for language, block in BLOCK.findall(text):
            if name := FILE_NAME.match(block):
                (folder / name[1]).write_text(block, encoding="utf-8")
            if language == "python":  # a page's blocks build on each other, as in a notebook
                script += block
            for command in commands(block) if language == "sh" else ():
                if command.startswith("dask "):
                    server = subprocess.Popen(
                        command.split(), cwd=folder, stderr=subprocess.DEVNULL
                    )
                    stack.enter_context(server)
                    stack.callback(server.terminate)
                else:
                    run([shell, "-c", command], folder, f"{page.name}: {command}")
        if script:
            (folder / "page.py").write_text(script, encoding="utf-8")
            run([sys.executable, "page.py"], folder, f"{page.name}: its Python")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pages", nargs="*", type=Path)
    parser.add_argument("--shell", default="sh")
    options = parser.parse_args()
    pages = options.pages or [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    with ThreadPoolExecutor(os.cpu_count()) as threads:  # a command starts on one core
        list(threads.map(lambda page: run_page(page, options.shell), pages))


if __name__ == "__main__":
    main()
