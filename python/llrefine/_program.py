"""Finds the llrefine program in this package, and the Z3 library that it loads."""

import importlib.util
import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

PROGRAM = Path(__file__).parent / "bin" / "llrefine"


def environment() -> dict[str, str]:
    """Ours, with LLREFINE_LIBZ3 naming the library of the z3-solver package unless the user has set it."""
    name = "libz3.dylib" if sys.platform == "darwin" else "libz3.so"
    z3 = importlib.util.find_spec("z3")
    library = Path(z3.origin).parent / "lib" / name if z3 and z3.origin else name
    return {"LLREFINE_LIBZ3": str(library), **os.environ}


def main() -> NoReturn:
    """The `llrefine` command. The program takes the place of this process, and so gets its signals."""
    # Python ignores this signal, and the program would inherit that.
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execve(PROGRAM, ["llrefine", *sys.argv[1:]], environment())
