import ast
import tomllib

from conftest import ROOT

import symevidence

# Each layer imports only from those before it. The kernel and mpmath's second opinion share only the syntax.
LAYERS = [
    "functions",
    "laws",
    "syntax",
    "mathtex",
    "tables",
    "kernel",
    "crosscheck",
    "tactics",
    "derivation",
    "explaining",
    "documents",
    "papers",
    "auditing",
    "evidence",
    "enclosure",
    "cubature",
    "numeric",
    "codecheck",
    "codegen",
    "render",
    "cli",
]


def imports(path):
    return [node for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))) if isinstance(node, ast.ImportFrom)]


def test_imports_run_one_way():
    for position, layer in enumerate(LAYERS):
        used = {
            (node.module or "").partition(".")[0]
            for path in (ROOT / "symevidence" / layer).rglob("*.py")
            for node in imports(path)
            if node.level == len(path.relative_to(ROOT / "symevidence").parts)
        }
        assert used.isdisjoint(LAYERS[position + 1 :] + ["kernel"] * (layer == "crosscheck")), layer


def test_the_catalogue_uses_the_public_api_alone():
    assert {
        node.module for path in (ROOT / "derivations").glob("*.py") for node in imports(path) if not node.level
    } == {"symevidence"}


def test_the_kernel_does_not_use_sympy():
    assert not [
        path.name
        for path in (ROOT / "symevidence" / "kernel").rglob("*.py")
        if "sympy" in path.read_text(encoding="utf-8")
    ]


def test_every_package_is_shipped():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["packages"]
    folders = (path.parent.relative_to(ROOT) for path in (ROOT / "symevidence").rglob("__init__.py"))
    assert {".".join(folder.parts) for folder in folders} <= set(listed)


def test_no_module_hides_a_public_name():
    """Importing a submodule sets an attribute of the package."""
    assert {path.stem for path in (ROOT / "symevidence").iterdir()}.isdisjoint(symevidence.__all__)
