import shutil
from functools import cache
from pathlib import Path

import pytest

from agent_events.catalog import BUNDLES, FAMILIES
from agent_events.contract.naming import find_family
from clients.mutants import mutants
from clients.packages import AWKWARD, add_vectors, build_and_test, write_package
from clients.toolchains import ROOT, copy_source, run


@pytest.fixture(scope="session")
def package(tmp_path_factory):
    """Gives a language's package of the built-in families and the awkward one, which has passed its test."""

    @cache
    def build(language):
        folder = write_package(tmp_path_factory.mktemp(language), language, [*FAMILIES, AWKWARD])
        add_vectors(folder, AWKWARD.name, mutants(find_family(AWKWARD), folder, 2000))
        return build_and_test(folder, language)

    return build


@pytest.fixture(scope="session")
def checkout(tmp_path_factory):
    """What the npm package is built from, with its build tools installed."""
    scratch = tmp_path_factory.mktemp("checkout")
    shutil.copytree(BUNDLES, scratch / "python/agent_events/bundles")
    shutil.copy(ROOT / "LICENSE", scratch)
    run("npm", "install", "--no-audit", "--no-fund", cwd=copy_source("typescript", scratch))
    return scratch


@pytest.fixture(scope="session")
def project(checkout, tmp_path_factory):
    """A user's project that has installed `npm pack` of the checkout."""
    project = tmp_path_factory.mktemp("project")
    shutil.copytree(Path(__file__).parent / "project", project, dirs_exist_ok=True)
    run("npm", "pack", "--pack-destination", project, cwd=checkout / "typescript")
    run("npm", "install", "--offline", "--no-audit", *project.glob("*.tgz"), cwd=project)
    return project
