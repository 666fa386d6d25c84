"""Imports point one way."""

import ast
import re
from pathlib import Path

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


def upward_imports(source, layer):
    above = {*LAYERS[LAYERS.index(layer) + 1 if layer in LAYERS else 0 :], *FACES}
    found = imported(ast.parse(source))
    return [n for n in found if n in above]


def test_no_module_imports_a_layer_above_its_own():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(LAYERS)
    for path in PACKAGE.rglob("*.py"):
        layer = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        if layer not in FACES:
            assert upward_imports(path.read_text(encoding="utf-8"), layer) == [], path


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
    assert upward_imports(source, "play")


def flags_spelt(source):
    """In text that a user can get to see. Docstrings are help, or for programmers."""
    tree = ast.parse(source)
    docstrings = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    texts = (n for n in ast.walk(tree) if isinstance(n, ast.Constant) and id(n) not in docstrings)
    return [flag for text in texts for flag in re.findall(r"--[a-z][\w-]+", str(text.value))]


def test_only_the_command_line_spells_flags():
    assert flags_spelt('"""--help"""\nraise InputError(f"--games: {x}")') == ["--games"]
    spelt = {
        path.relative_to(PACKAGE).as_posix(): flags
        for path in PACKAGE.rglob("*.py")
        if path.parent.name != "cli" and (flags := flags_spelt(path.read_text(encoding="utf-8")))
    }
    # The box's template quotes a whole command.
    assert {flag for flags in spelt.values() for flag in flags} <= {"--lang"}, spelt
