"""One run of the program: its input files, and its report."""

import json
import os
import re
import subprocess
import warnings
from dataclasses import dataclass
from pathlib import Path

from ._errors import Error, InputWarning
from ._program import PROGRAM, environment
from ._results import Problem, Result, decode

Source = str | bytes | os.PathLike[str]
"""IR or rules as text, the contents of a file in any form that the command reads, or the path of a file."""

SCHEMA = 1
ARROW = re.compile(rb"^\s*=>", re.MULTILINE)


@dataclass
class Report:
    results: list[Result]
    errors: list[Problem]


def save(folder: str, stem: str, source: Source) -> str:
    """The path of `source`, which is written into `folder` unless it is a file already."""
    if isinstance(source, os.PathLike):
        return os.fspath(source)
    if not isinstance(source, (str, bytes)):
        raise TypeError(f"expected IR as str or bytes, or a pathlib.Path, and not {type(source).__name__}")
    contents = source.encode(errors="surrogateescape") if isinstance(source, str) else source
    path = Path(folder, stem + (".opt" if ARROW.search(contents) else ".ll"))
    path.write_bytes(contents)
    return str(path)


def run(folder: str, command: str, flags: list[str], files: list[str]) -> Report:
    """The report names a file in `folder` without the folder, which is gone when the caller reads it."""
    words = [str(PROGRAM), command, *flags, "--format=json", "--", *files]
    done = subprocess.run(words, env=environment(), stdin=subprocess.DEVNULL, capture_output=True, check=False)
    printed, said = (it.decode(errors="replace").replace(folder + os.sep, "") for it in (done.stdout, done.stderr))
    if done.returncode not in range(4) or not printed:
        raise Error(said.partition("\n\n")[0].removeprefix("error: ").strip() or f"exit status {done.returncode}")
    report = json.loads(printed)
    if report["schema"] != SCHEMA:
        raise Error(f"the program wrote a report of schema {report['schema']}, and this package reads {SCHEMA}")
    if report.get("interrupted"):
        raise Error(report["stopped"])
    for warning in re.findall(r"^warning: (.*)", said, re.MULTILINE):
        warnings.warn(warning, InputWarning, stacklevel=4)
    errors = report.get("errors", []) + report.get("skipped", [])
    return Report(decode(list[Result], report["results"]), decode(list[Problem], errors))
