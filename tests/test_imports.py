"""Imports point one way."""

import ast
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
    "analyses",
    "views",
    "api",
    "cli",
]
# The modules at the top are the public faces, or else helpers that know no layer.
FACES = {"__init__", "__main__", "policy", "rl"}
# Objects that show themselves may import `views`, inside the method.
SHOWING = {"plot", "draw", "ask", "save_html", "__repr__", "_repr_html_", "_repr_png_"}


def imported(node, method=""):
    """What a syntax tree imports from nwsim, each with the function that it does so in."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        assert not getattr(node, "level", 0), "imports are absolute"
        prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        for package, *inside in ((prefix + alias.name).split(".") for alias in node.names):
            if package == "nwsim" and inside:
                yield inside[0], method
    for child in ast.iter_child_nodes(node):
        yield from imported(child, node.name if isinstance(node, ast.FunctionDef) else method)


def upward_imports(source, layer):
    above = {*LAYERS[LAYERS.index(layer) + 1 if layer in LAYERS else 0 :], *FACES}
    found = imported(ast.parse(source))
    return [n for n, method in found if n in above and not (n == "views" and method in SHOWING)]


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
