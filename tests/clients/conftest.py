import shutil
from pathlib import Path

import pytest

from agent_events.catalog import BUNDLES
from clients.toolchains import ROOT, copy_source, run


@pytest.fixture(scope="session")
def checkout(tmp_path_factory):
    """What the npm package is built from, with its build tools installed."""
    scratch = tmp_path_factory.mktemp("checkout")
    shutil.copytree(BUNDLES, scratch / "python/agent_events/bundles")
    shutil.copy(ROOT / "LICENSE", scratch)
    run("npm", "install", "--no-audit", "--no-fund", cwd=copy_source("typescript", scratch))
    return scratch


@pytest.fixture(scope="session")
def install(tmp_path_factory):
    """Makes a user's project that has installed `npm pack` of a checkout."""

    def make(checkout):
        project = tmp_path_factory.mktemp("project")
        shutil.copytree(Path(__file__).parent / "project", project, dirs_exist_ok=True)
        run("npm", "pack", "--pack-destination", project, cwd=checkout / "typescript")
        run("npm", "install", "--offline", "--no-audit", *project.glob("*.tgz"), cwd=project)
        return project

    return make


@pytest.fixture(scope="session")
def project(install, checkout):
    return install(checkout)
