"""Runs every launch line of the manual and follows its links, and reports in TAP: check.py GST_LAUNCH [PAGE...]"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from pages import LAUNCH, all_pages, broken_links, launch_lines

COMMAND = re.compile(rf"""(\w+=("[^"]*"|'[^']*'|\S)* +(\\\n *)?)*{re.escape(LAUNCH)}\s""")


def fault_of(tool: str, line: str) -> str:
    """Runs the line through a shell, as its reader would, in an empty directory. Returns nothing if it works."""
    is_whole = LAUNCH in line
    if is_whole and not COMMAND.match(line):
        return f"Only variables may come before {LAUNCH}"
    launcher = [sys.executable, str(Path(__file__).resolve().with_name("launch.py")), tool]
    script = f'{LAUNCH}() {{ {shlex.join(launcher)} {"whole" if is_whole else "part"} "$@"; }}\n'
    script += line if is_whole else f"{LAUNCH} {line}"
    with tempfile.TemporaryDirectory() as directory:
        run = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", script],
            cwd=directory,
            env=os.environ | {"G_DEBUG": "fatal-warnings", "LC_ALL": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
    has_failed = run.returncode != 0 or re.search(r"^(WARNING|ERROR)", run.stdout, re.MULTILINE)
    return f"{line}\n{run.stdout}" if has_failed else ""


def checks_of_this_test(tool: str) -> Iterator[tuple[str, str]]:
    page = (
        f"Text `a ! b`, `clremap alpha=0`.\n\n    ls\n    {LAUNCH} c \\\n      ! d\n    clremap alpha=1\n\n"
        "```sh\n... ! e\nrun -x 'h ! i'\n```\n\n```c\nif (f ! g)\n```\n"
    )
    found = launch_lines(page)
    expected = [(1, "a ! b"), (4, f"{LAUNCH} c \\\n      ! d"), (6, "clremap alpha=1"), (9, "... ! e"), (10, "h '!' i")]
    yield "each kind of line is found", "" if found == expected else str(found)
    for line, cause in {
        "clgaussian sigmas=2": "no property",
        "clremap calibration=unheard-of.yaml": "unheard-of.yaml",
        "clremap roi=<0,0,8,8>": "bash",
        "videotestsrc ! valve drop=true drop-mode=transform-to-gap ! filesink async=false location=a": "Nothing",
        "videotestsrc ! unheardofsink": "no stand-in",
    }.items():
        fault = fault_of(tool, line)
        yield f"fails: {line}", "" if cause in fault.removeprefix(line) else fault or "It passed"


def results(tool: str, pages: list[Path]) -> Iterator[tuple[str, str]]:
    if not pages:
        yield from checks_of_this_test(tool)
    for page in pages or all_pages():
        yield f"{page.name} links", "\n".join(broken_links(page))
        for number, line in launch_lines(page.read_text()):
            yield f"{page.name}:{number}", fault_of(tool, line)


def main(tool: str, *pages: str) -> int:
    count = failures = 0
    print("TAP version 13")
    for count, (name, fault) in enumerate(results(tool, [Path(page) for page in pages]), start=1):
        print("not ok" if fault else "ok", count, name, flush=True)
        if fault:
            failures += 1
            print(f"{name}: {fault}", file=sys.stderr, flush=True)
    print(f"1..{count}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
