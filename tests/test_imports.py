"""Imports point one way."""

import ast
import re
from functools import cache
from pathlib import Path

import joblib
import pytest

import nwsim

PACKAGE = Path(nwsim.__file__).parent
LAYERS = [
    "jit",
    "box",
    "engine",
    "ai",
    "play",
    "games",
    "studies",
    "views",
    "analyses",
    "api",
    "app",
    "cli",
]
# The modules at the top are the public faces, or else helpers that know no layer.
FACES = {"__init__", "__main__", "policy", "rl"}


@cache
def trees():
    """The syntax of each module, by its path in the package."""
    files = PACKAGE.rglob("*.py")
    return {path.relative_to(PACKAGE): ast.parse(path.read_bytes()) for path in files}


def imported(node):
    """What a syntax tree imports from nwsim, also inside its functions."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        assert not getattr(node, "level", 0), "imports are absolute"
        prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        for package, *inside in ((prefix + alias.name).split(".") for alias in node.names):
            if package == "nwsim" and inside:
                yield inside[0]
    for child in ast.iter_child_nodes(node):
        yield from imported(child)


def upward_imports(tree, layer):
    above = {*LAYERS[LAYERS.index(layer) + 1 if layer in LAYERS else 0 :], *FACES}
    return [n for n in imported(tree) if n in above]


def test_no_module_imports_a_layer_above_its_own():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(LAYERS)
    for path, tree in trees().items():
        layer = path.parts[0].removesuffix(".py")
        if layer not in FACES:
            assert upward_imports(tree, layer) == [], path


@pytest.mark.parametrize(
    "source",
    [
        "import nwsim.views.report",
        "from nwsim import api",
        "def play():\n    from nwsim.views import report",
        "def plot():\n    from nwsim.cli import app",
    ],
)
def test_an_upward_import_is_caught(source):
    assert upward_imports(ast.parse(source), "play")


def test_only_joblibs_public_names_are_imported():
    used = {
        f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
        for tree in trees().values()
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }
    ours = {name.removeprefix("joblib.") for name in used if name.startswith("joblib")}
    assert {"Parallel"} <= ours <= set(joblib.__all__)


def flags_spelt(tree):
    """In text that a user can get to see. Docstrings are help, or for programmers."""
    docstrings = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    texts = (n for n in ast.walk(tree) if isinstance(n, ast.Constant) and id(n) not in docstrings)
    return [flag for text in texts for flag in re.findall(r"--[a-z][\w-]+", str(text.value))]


def test_only_the_command_line_spells_flags():
    assert flags_spelt(ast.parse('"""--help"""\nraise InputError(f"--games: {x}")')) == ["--games"]
    spelt = {
        path.as_posix(): flags
        for path, tree in trees().items()
        if path.parent.name != "cli" and (flags := flags_spelt(tree))
    }
    # The box's template quotes a whole command.
    assert {flag for flags in spelt.values() for flag in flags} <= {"--lang"}, spelt
