"""Stands in for gst-launch-1.0: launch.py TOOL whole|part WORD..."""

import subprocess
import sys
from pathlib import Path

from inputs import supply
from stand_ins import completed, parse, with_stand_ins

TIMEOUT_SECONDS = 300


def main(tool: str, kind: str, *words: str) -> None:
    options = [word for word in words if word.startswith("-")]
    items = parse([word for word in words if word not in options])
    items = with_stand_ins(completed(items) if kind == "part" else items)
    supply(items)
    command = [tool, *options, *(word for item in items for word in item.words())]
    print(*command, file=sys.stderr, flush=True)
    if status := subprocess.run(command, timeout=TIMEOUT_SECONDS).returncode:
        sys.exit(f"It ended with status {status}")
    for item in items:
        if item.name == "filesink" and Path(item.settings["location"]).stat().st_size == 0:
            sys.exit(f"Nothing reached {item.settings['location']}")


if __name__ == "__main__":
    main(*sys.argv[1:])
