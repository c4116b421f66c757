"""Every task of the project. `nox` alone runs the checks that need only Python."""

import nox

nox.options.sessions = ["lint", "types", "tests"]
nox.options.reuse_existing_virtualenvs = True
nox.options.default_venv_backend = "uv|virtualenv"

PROJECT = nox.project.load_toml("pyproject.toml")


def install(session: nox.Session, *groups: str) -> None:
    session.install("-e", ".[testing]", *nox.project.dependency_groups(PROJECT, *groups))


@nox.session
def codegen(session: nox.Session) -> None:
    """Write everything that is made from schemas/. With `-- --check`, fail if any of it is stale."""
    install(session, "codegen")
    session.run("python", "-m", "codegen", *session.posargs)


@nox.session
def tests(session: nox.Session) -> None:
    """Run the Python tests. Arguments after `--` go to pytest."""
    install(session, "test")
    session.run("pytest", *(session.posargs or ["-n", "auto"]))


@nox.session
def lint(session: nox.Session) -> None:
    """Run ruff on all code."""
    install(session, "codegen")
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")


@nox.session
def types(session: nox.Session) -> None:
    """Run strict mypy on the source."""
    install(session, "codegen", "typing")
    session.run("mypy")
