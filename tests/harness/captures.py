"""Copies of real hosts' /sys. They are other people's data, so they are not in the repository."""

import os
import tarfile
from pathlib import Path

import pytest

from .paths import SOURCE

DIRECTORY = Path(os.environ.get("RDMAD_TEST_HOSTS", SOURCE.parent / "shared/hosts"))
NAMES = sorted(archive.name.removesuffix(".tar.gz") for archive in DIRECTORY.glob("*.tar.gz"))


def unpack_capture(name, destination):
    """Gives the root of the capture, or skips the test."""
    if name not in NAMES:
        pytest.skip(f"no capture {name} in {DIRECTORY}; set RDMAD_TEST_HOSTS")
    with tarfile.open(DIRECTORY / f"{name}.tar.gz") as archive:
        archive.extractall(destination)
    return destination / name
