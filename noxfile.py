"""Every task of the project. `nox` alone runs the checks that need only Python."""

import subprocess
from itertools import chain

import nox

nox.options.sessions = ["lint", "types", "tests"]
nox.options.reuse_existing_virtualenvs = True
nox.options.default_venv_backend = "uv|virtualenv"

PROJECT = nox.project.load_toml("pyproject.toml")


def install(session: nox.Session, *groups: str) -> None:
    session.install("-e", ".[codegen,testing]", *nox.project.dependency_groups(PROJECT, *groups))


@nox.session
def codegen(session: nox.Session) -> None:
    """Write everything that is made from schemas/. With `-- --check`, fail if any of it is stale."""
    install(session)
    session.run("agent-events", "codegen", *session.posargs)


@nox.session
def tests(session: nox.Session) -> None:
    """Run the Python tests. Arguments after `--` go to pytest."""
    install(session, "test")
    session.run("pytest", *(session.posargs or ["-n", "auto"]))


@nox.session(venv_backend="uv", reuse_venv=False)
def lowest(session: nox.Session) -> None:
    """Run the tests on the lowest versions that the package declares."""
    project = PROJECT["project"]
    declared = [*project["dependencies"], *chain(*project["optional-dependencies"].values())]
    floors = [each.replace(">=", "==") for each in declared]
    session.install("-e", ".", *floors, *nox.project.dependency_groups(PROJECT, "test"))
    session.run("pytest", *(session.posargs or ["-n", "auto"]))


@nox.session
def outside(session: nox.Session) -> None:
    """Generate packages from the official test suite and from real contracts, in ../shared/schema-sets."""
    install(session, "test")
    session.run("pytest", "-m", "outside", "tests/codegen", *(session.posargs or ["-n", "auto"]))


@nox.session
def lint(session: nox.Session) -> None:
    """Run ruff on all code, and check that imports keep to the layers."""
    install(session, "lint")
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")
    session.run("lint-imports")


@nox.session
def types(session: nox.Session) -> None:
    """Run strict mypy on the source."""
    install(session, "typing")
    session.run("mypy")


@nox.session
def clients(session: nox.Session) -> None:
    """Test what needs Node, Chromium, Go, Rust or Java: the clients, the AG-UI judge and pyright."""
    install(session, "clients")
    session.run("pytest", "tests/clients", "--ignore=tests/clients/large", *session.posargs)
    session.run("pytest", "-m", "clients")


@nox.session
def clients_large(session: nox.Session) -> None:
    """Try each language on outside schemas, the official suite and 20,000 mutants. `-- -k rust` picks one."""
    install(session, "clients")
    session.run("pytest", "tests/clients/large", *session.posargs)


@nox.session
def compat(session: nox.Session) -> None:
    """Report breaking changes of schemas/ since `-- REF`, or else the latest tag, or else main."""
    install(session)
    tag = subprocess.run(["git", "describe", "--tags", "--abbrev=0"], capture_output=True, text=True).stdout
    ref = session.posargs[0] if session.posargs else tag.strip() or "main"
    session.run("agent-events", "diff", f"{ref}:schemas")


@nox.session(reuse_venv=False)
def upstream(session: nox.Session) -> None:
    """Compare the schemas with the types in the vendors' latest SDKs. No agent is run."""
    install(session, "upstream")
    session.run("pytest", "tests/upstream", *session.posargs)


@nox.session
def bench(session: nox.Session) -> None:
    """Time each feature beside its best peer. See `-- --help`."""
    install(session, "bench")
    session.run("python", "-m", "benchmarks", *session.posargs)
