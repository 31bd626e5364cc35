"""`python -m llrefine` is the `llrefine` command."""

from ._program import main

main()
