"""The keyword options, and the flags that they stand for."""

import difflib
from collections.abc import Iterable, Mapping
from typing import TypedDict

from ._results import InputClass


class Options(TypedDict, total=False):
    """Each is the flag of the same name, which `llrefine verify --help` describes."""

    timeout: float
    """The hard limit for one function or rule, in seconds."""
    smt_to: int
    smt_max_mem: int
    resource_limit: int
    solver: str
    jobs: int
    func: str | Iterable[str]
    src_fn: str
    tgt_fn: str
    src_unroll: int
    tgt_unroll: int
    allow: InputClass | Iterable[InputClass]
    widths: str | Iterable[int]
    disable_undef_input: bool
    disable_poison_input: bool
    module: bool
    bidirectional: bool
    fail_src_ub: bool
    always_verify: bool
    tgt_is_asm: bool
    disallow_ub_exploitation: bool
    cross_check: bool
    certify: bool
    certificate: str
    root_only: bool
    suggest: bool
    hints: bool
    passes: str
    opt: str
    flags: Iterable[str]
    """Any other flags, as the words of a command line."""


def as_flags(options: Mapping[str, object]) -> list[str]:
    flags = []
    for name, value in options.items():
        if name not in Options.__annotations__:
            near = difflib.get_close_matches(name, Options.__annotations__, n=1)
            raise TypeError(f"there is no option {name!r}" + "".join(f"; did you mean {it!r}?" for it in near))
        if value is None or value is False:
            continue
        flag = "--" + name.replace("_", "-")
        values = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        items = [str(item) for item in values]
        if name == "flags":
            flags += items
        elif value is True:
            flags.append(flag)
        elif items:
            # Joined to its flag, a value is never taken for another flag.
            flags.append(f"{flag}={','.join(items)}")
    return flags
