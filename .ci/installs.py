"""Installs nwsim as users do, in a new environment outside the checkout, and tries it there.

    python .ci/installs.py wheel|git|lowest [--python PYTHON] [--tests]

`git` installs the last commit. `lowest` takes the lowest versions that pyproject.toml allows.
The install is then made read-only. It needs uv, from the `dev` extra.
"""

import argparse
import json
import os
import shutil
import stat
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

ROOT = Path(__file__).resolve().parents[1]
UV = (sys.executable, "-m", "uv", "--quiet")
WITHOUT_ROOTS_RIGHT_TO_WRITE = (
    "setpriv",
    "--bounding-set=-dac_override",
    "--inh-caps=-dac_override",
)


def install(source: str, python: Path, scratch: Path, extras: str) -> None:
    if source == "git":
        requirement = f"nwsim{extras} @ git+{ROOT.as_uri()}"
    else:
        subprocess.run([*UV, "build", "--out-dir", scratch, ROOT], check=True)
        requirement = f"{next(scratch.glob('*.whl'))}{extras}"
    # The project's own file makes its dependencies direct ones, and only those are lowered.
    lowest = ["--resolution", "lowest-direct", "-r", ROOT / "pyproject.toml"]
    lowest += [f"--extra={extra}" for extra in ("cluster", "rl", "tune")]
    more = lowest if source == "lowest" else []
    subprocess.run([*UV, "pip", "install", "--python", python, requirement, *more], check=True)


def try_main_job(python: Path, work: Path, environment: dict[str, str]) -> None:
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    prefix = WITHOUT_ROOTS_RIGHT_TO_WRITE if is_root else ()

    def nwsim(*arguments: str) -> bytes:
        command = [*prefix, python.with_name("nwsim"), *arguments]
        return subprocess.check_output(command, cwd=work, env=environment)

    policies = ("--policy", "skilled", "--policy", "expert")
    printed = nwsim(
        "run", *policies, "--players", "3", "--games", "200", "--out", "study", "--json"
    )
    print({row["policy"]: row["outcomes"] for row in json.loads(printed)["results"]})
    nwsim("report", "study")
    if (
        "<svg" not in (page := (work / "study" / "report.html").read_text("utf-8"))
        and "<img" not in page
    ):
        raise SystemExit("the report has no chart")
    line = [*prefix, python.with_name("nwsim"), "app", "--port", "0", "--no-browser"]
    with subprocess.Popen(
        line, cwd=work, env=environment, stdout=subprocess.PIPE, text=True
    ) as app:
        try:
            address = app.stdout.readline().strip()
            for path in ("", "static/main.js", "api/boxes/-"):
                build_opener(ProxyHandler({})).open(address + path, timeout=60).close()
        finally:
            app.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("source", choices=["wheel", "git", "lowest"])
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--tests", action="store_true", help="also run the quick tests there")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        environment, work = scratch / "environment", scratch / "work"
        python = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        subprocess.run([*UV, "venv", "--python", options.python, environment], check=True)
        install(options.source, python, scratch, "[dev]" * options.tests)
        work.mkdir()
        for folder in (path for path in environment.rglob("*") if path.is_dir()):
            folder.chmod(folder.stat().st_mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))
        # uv writes no bytecode, and each start would make all of it again in a read-only install.
        caches = {"NWSIM_CACHE_DIR": f"{work}/cache", "PYTHONPYCACHEPREFIX": f"{work}/bytecode"}
        variables = {**os.environ, **caches, "PYTHONPATH": ""}
        try_main_job(python, work, variables)
        if options.tests:
            leave = shutil.ignore_patterns("nwsim", ".*", "__pycache__")
            checkout = shutil.copytree(ROOT, scratch / "checkout", ignore=leave)
            quick = [python, "-m", "pytest", "-m", "not slow and not long"]
            subprocess.run(quick, cwd=checkout, env=variables, check=True)


if __name__ == "__main__":
    main()
