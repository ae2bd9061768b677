"""What the bus and kernel tests share; see docs/hacking.md."""
