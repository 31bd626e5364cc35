"""A translation validator for LLVM IR.

Each call runs the `llrefine` program, so its limits on time and memory are hard, and no crash reaches Python.
"""

from __future__ import annotations

import itertools
import os
import tempfile
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ._errors import Error, InputError, InputWarning
from ._options import Options, as_flags
from ._results import (
    Binding,
    Counterexample,
    Datum,
    InputClass,
    Location,
    Problem,
    Result,
    Trace,
    Verdict,
    Widths,
)
from ._run import Report, Source, run, save

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = [
    "Binding",
    "Counterexample",
    "Datum",
    "Error",
    "InputClass",
    "InputError",
    "InputWarning",
    "Location",
    "Options",
    "Problem",
    "Result",
    "Source",
    "Trace",
    "Verdict",
    "Widths",
    "generalize",
    "infer",
    "verify",
    "verify_many",
]


def verify(source: Source, target: Source | None = None, **options: Unpack[Options]) -> list[Result]:
    """Does the target refine the source? Gives one result for each pair of functions, or for each rule.

    One input pairs `@src` with `@tgt`, or holds rules. Two inputs pair their functions by name.
    Raises `InputError` if the input is ill-formed or has nothing to check, so the list is never empty.
    """
    return _call("verify", source, target, options)


def infer(rules: Source, **options: Unpack[Options]) -> list[Result]:
    """Finds each rule's weakest precondition, which is the `precondition` of its result."""
    return _call("infer", rules, None, options)


def generalize(source: Source, target: Source | None = None, **options: Unpack[Options]) -> list[Result]:
    """Turns each pair with literal constants into a proved rule, which is the `rule_text` of its result."""
    return _call("generalize", source, target, options)


def verify_many(
    inputs: Iterable[str | tuple[str, str]], *, batch: int = 256, **options: Unpack[Options]
) -> Iterator[list[Result] | InputError]:
    """As `verify` on each text, or on each tuple of a source and a target, in order and on every core.

    An `InputError` is yielded and not raised. `inputs` may be endless: `batch` of them are taken at a time.
    """
    if isinstance(inputs, str):
        raise TypeError("verify_many takes many inputs; for one text, call verify")
    if batch < 1:
        raise ValueError("batch must be at least 1")
    flags, numbered = as_flags(options), enumerate(inputs)
    while taken := list(itertools.islice(numbered, batch)):
        yield from _verify_batch(taken, flags)


def _call(command: str, source: Source, target: Source | None, options: Options) -> list[Result]:
    inputs = {"input": source} if target is None else {"source": source, "target": target}
    with tempfile.TemporaryDirectory(prefix="llrefine-") as folder:
        report = run(folder, command, as_flags(options), [save(folder, *named) for named in inputs.items()])
    if report.errors:
        raise InputError(report.errors, report.results)
    return report.results


def _verify_batch(inputs: list[tuple[int, str | tuple[str, str]]], flags: list[str]) -> list[list[Result] | InputError]:
    shares = {number: Report([], []) for number, _ in inputs}
    share_of_file = {}
    with tempfile.TemporaryDirectory(prefix="llrefine-") as folder:
        files = []
        for number, item in inputs:
            # The program pairs `7.src.ll` with `7.tgt.ll`.
            sides = zip((".src", ".tgt"), item, strict=True) if isinstance(item, (tuple, list)) else [("", item)]
            for side, text in sides:
                if not isinstance(text, str):
                    raise TypeError(f"input {number} is not text, but {type(text).__name__}")
                files.append(save(folder, f"{number}{side}", text))
                share_of_file[os.path.basename(files[-1])] = shares[number]
        report = run(folder, "verify", ["--each", *flags], files)
    for result in report.results:
        share_of_file[result.file].results.append(result)
    for error in report.errors:
        if error.location and error.location.file in share_of_file:
            share_of_file[error.location.file].errors.append(error)
    for share in shares.values():
        if not share.results and not share.errors:
            share.errors.append(Problem("nothing was checked"))
    return [InputError(share.errors, share.results) if share.errors else share.results for share in shares.values()]
