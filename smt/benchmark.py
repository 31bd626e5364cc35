#!/usr/bin/env python3
"""Times solvers on the hardest queries of the corpus, or chooses those queries anew."""

import argparse
import resource
import shlex
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
QUERIES = ROOT / "smt" / "queries"
ORIGIN = "; From "
KEPT = 12
# Of each pair's queries, only so many are timed: the longest that are short enough to keep.
TRIED = 3
LONGEST_BYTES = 30_000


def timed(command: list[str], limit: float) -> tuple[float, str]:
    """CPU seconds, and the first word printed."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    try:
        words = subprocess.run(command, capture_output=True, text=True, timeout=limit, check=False).stdout.split()
    except subprocess.TimeoutExpired:
        words = ["timeout"]
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, words[0] if words else "error"


def verify(llrefine: str, pair: Path) -> list[str]:
    lines = pair.read_text().splitlines()[:2]
    flags = [flag for line in lines if line.startswith("; args: ") for flag in line.split()[2:]]
    return [llrefine, "verify", "--jobs", "1", str(pair), *flags]


def hardest_query(llrefine: str, pair: Path, limit: float) -> tuple[float, str]:
    with tempfile.TemporaryDirectory() as folder:
        timed([*verify(llrefine, pair), "--dump-smt", folder], 10 * limit)
        files = [file for file in sorted(Path(folder).iterdir()) if file.stat().st_size <= LONGEST_BYTES]
        files.sort(key=lambda file: -file.stat().st_size)
        return max(((timed(["z3", str(file)], limit)[0], file.read_text()) for file in files[:TRIED]), default=(0, ""))


def collect(llrefine: str, limit: float) -> None:
    found: dict[str, tuple[float, Path]] = {}
    for pair in sorted(ROOT.glob("corpus/*/*.ll")):
        seconds, query = hardest_query(llrefine, pair, limit)
        if query:
            found.setdefault(query, (seconds, pair))
    QUERIES.mkdir(exist_ok=True)
    for old in QUERIES.glob("*.smt2"):
        old.unlink()
    for query, (_, pair) in sorted(found.items(), key=lambda item: item[1], reverse=True)[:KEPT]:
        (QUERIES / f"{pair.parent.name}-{pair.stem}.smt2").write_text(f"{ORIGIN}{pair.relative_to(ROOT)}\n{query}")


def run(llrefine: str, solvers: list[str], limit: float) -> None:
    print("\t".join(["query", "llrefine, on the pair", *solvers]))
    for query in sorted(QUERIES.glob("*.smt2")):
        pair = ROOT / query.read_text().splitlines()[0].removeprefix(ORIGIN)
        commands = [verify(llrefine, pair), *([*shlex.split(solver), str(query)] for solver in solvers)]
        cells = (f"{seconds:.3f} {answer}" for seconds, answer in (timed(command, limit) for command in commands))
        print("\t".join([query.stem, *cells]), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["run", "collect"])
    parser.add_argument("llrefine", help="the program's path")
    parser.add_argument("solvers", nargs="*", default=["z3"], help="commands that take an SMT-LIB file")
    parser.add_argument("--limit", type=float, default=10, help="seconds for each query")
    args = parser.parse_args()
    if args.action == "collect":
        collect(args.llrefine, args.limit)
    else:
        run(args.llrefine, args.solvers, args.limit)


if __name__ == "__main__":
    main()
