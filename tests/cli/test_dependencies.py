import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
# Only the kraken engine imports it, and kraken requires it.
BROUGHT_BY_EXTRAS = {"shapely"}


def imported_packages():
    for file in (ROOT / "services").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_every_package_that_is_imported_is_declared():
    """A test environment holds more than a user's does, so no other test would notice."""
    described = tomllib.loads((ROOT / "pyproject.toml").read_text())
    project = described["project"]
    lists = [project["dependencies"], described["dependency-groups"]["rebuild"]]
    lists += project["optional-dependencies"].values()
    declared = {canonicalize_name(Requirement(each).name) for listed in lists for each in listed}
    # The package of fonts comes with each font.
    declared |= {"foxing", "fontpkg", *BROUGHT_BY_EXTRAS}
    providers = packages_distributions()
    undeclared = {
        name
        for name in set(imported_packages()) - sys.stdlib_module_names
        if declared.isdisjoint(map(canonicalize_name, [name, *providers.get(name, ())]))
    }
    assert not undeclared
