"""Where the sources and the programs under test are."""

import os
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("RDMAD_BUILD_DIR", SOURCE / "build"))

RDMAD = BUILD / "daemon/rdmad"
RDMACTL = BUILD / "clients/rdmactl/rdmactl"
EXPORTER = BUILD / "clients/exporter/rdmad-exporter"
