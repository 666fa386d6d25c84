"""Imports point one way."""

import ast
from pathlib import Path

import pytest

import nwsim

PACKAGE = Path(nwsim.__file__).parent
ORDER = ["box", "engine", "ai", "runs", "analysis", "views", "api", "cli"]


@pytest.mark.parametrize("layer", ORDER)
def test_no_module_imports_a_layer_above_its_own(layer):
    above = {f"nwsim.{name}" for name in ORDER[ORDER.index(layer) + 1 :]}
    for path in (PACKAGE / layer).rglob("*.py"):
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ImportFrom):
                assert ".".join(node.module.split(".")[:2]) not in above, path
