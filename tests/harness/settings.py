"""Settings files from keyword arguments."""

import re

from .paths import SOURCE


def _sections_by_key():
    sections = {}
    for line in (SOURCE / "config/rdmad.conf").read_text().splitlines():
        if line.startswith("["):
            section = line
        elif default := re.match(r"#(\w+)=", line):
            sections[default[1]] = section
    return sections


_SECTIONS = _sections_by_key()


def settings_text(settings):
    """Puts each key in the section where config/rdmad.conf has it. A list repeats its key."""
    lines = []
    for key, value in settings.items():
        lines.append(_SECTIONS[key])
        lines += [f"{key}={item}" for item in (value if isinstance(value, list) else [value])]
    return "".join(f"{line}\n" for line in lines)
