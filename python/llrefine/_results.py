"""The JSON report as typed objects. Each attribute has the name of its field in docs/report.schema.json."""

import dataclasses
import functools
import types
import typing
from dataclasses import dataclass, field
from typing import Any, Literal

Verdict = Literal["correct", "bounded", "incorrect", "unknown", "unsupported"]
InputClass = Literal["undef", "poison-in-memory"]


@dataclass(frozen=True)
class Location:
    file: str
    line: int
    """From 1; 0 stands for the whole file."""
    column: int | None = None

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part)


@dataclass(frozen=True)
class Problem:
    """An error or a suggestion."""

    message: str
    location: Location | None = None

    def __str__(self) -> str:
        return f"{self.location}: {self.message}" if self.location else self.message


@dataclass(frozen=True)
class Datum:
    """A value as data. `kind` says which of the other attributes are set."""

    kind: Literal["integer", "float", "pointer", "aggregate", "poison", "undef"]
    unsigned: int | None = None
    signed: int | None = None
    bits: int | None = None
    """The encoding of a float."""
    decimal: str | None = None
    block: str | None = None
    offset: int | None = None
    lanes: "list[Datum]" = field(default_factory=list)


@dataclass(frozen=True)
class Binding:
    """An input or an instruction, and its value."""

    type: str
    name: str
    value: str
    """As the report shows it: `#x80 (128, -128)`."""
    data: Datum | None = None
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.type} {self.name} = {self.value}".lstrip()


@dataclass(frozen=True)
class Trace:
    steps: list[Binding]
    end: str
    """How the run ends: `returns i8 poison`."""


@dataclass(frozen=True)
class Counterexample:
    explanation: str
    inputs: list[Binding]
    environment: list[Binding]
    """The memory at entry that was read, and what calls answered."""
    source: Trace
    target: Trace
    needs: list[InputClass] = field(default_factory=list)


@dataclass(frozen=True)
class Widths:
    """The bit widths at which a rule was checked."""

    typings: int
    proved: list[int] = field(default_factory=list)
    vacuous: list[int] = field(default_factory=list)
    undecided: list[int] = field(default_factory=list)
    refuted: int | None = None


@dataclass(frozen=True)
class Result:
    """What was shown of one pair of functions, or of one rule."""

    function: str
    file: str
    verdict: Verdict
    reason: str
    method: str
    location: Location
    assumptions: list[str]
    seconds: float
    json: dict[str, Any] = field(repr=False, compare=False)
    """The result as the JSON report has it."""
    counterexample: Counterexample | None = None
    target: str | None = None
    reversed: bool = False
    vacuous: bool = False
    bound: int | None = None
    hint: str | None = None
    replay: str | None = None
    widths: Widths | None = None
    suggestions: list[Problem] | None = None
    precondition: str | None = None
    rule_text: str | None = None

    if not typing.TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            """The JSON's other fields are attributes too, as plain data."""
            try:
                return self.__dict__["json"][name]
            except KeyError:
                raise AttributeError(f"this result has no field {name!r}") from None


_field_types = functools.cache(typing.get_type_hints)


def decode(kind: Any, value: Any) -> Any:
    """Makes a value of the type `kind` from its JSON."""
    if value is None:
        return None
    if typing.get_origin(kind) in (types.UnionType, typing.Union):
        return decode(typing.get_args(kind)[0], value)
    if typing.get_origin(kind) is list:
        return [decode(typing.get_args(kind)[0], item) for item in value]
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        known = {**value, "json": value}
        return kind(**{name: decode(it, known[name]) for name, it in _field_types(kind).items() if name in known})
    # The report writes an integer that may be wide as text.
    return int(value) if kind is int else value
