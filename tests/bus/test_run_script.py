"""scripts/run --example."""

import pytest

from harness.paths import SOURCE
from harness.process import run

# The script always uses build/, whichever folder is under test.
pytestmark = pytest.mark.slow

RUN = SOURCE / "scripts/run"


def test_it_shows_the_example_host():
    output = run(RUN, "--example").stdout
    assert all(word in output for word in ("mlx5_0", "ib0", "efa_0", "192.0.2.10"))


def test_a_command_has_the_output_and_the_exit_status_to_itself():
    result = run(RUN, "--example", "--", "sh", "-c", "rdmactl gid eth0; exit 7", check=False)
    assert (result.stdout, result.returncode) == ("3\n", 7)


def test_an_unknown_argument_is_named():
    result = run(RUN, "--exmaple", check=False)
    (line,) = result.stderr.splitlines()
    assert result.returncode > 0 and "--exmaple" in line
