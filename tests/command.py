"""The command line in the test's own process, for tests in which the process is not the point."""

from types import SimpleNamespace

from click.testing import CliRunner

from studio.cli import main


def run(*arguments, status=0):
    """Checks the exit status. Gives `stdout` in bytes, and `stderr` as text."""
    done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == status, done.stderr
    return SimpleNamespace(stdout=done.stdout_bytes, stderr=done.stderr)
