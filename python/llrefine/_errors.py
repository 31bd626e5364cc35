"""What can go wrong, other than a verdict."""

from ._results import Problem, Result


class Error(Exception):
    """The program refused its options, or failed."""


class InputError(Error):
    """The input is ill-formed, or has nothing to check."""

    def __init__(self, problems: list[Problem], results: list[Result]) -> None:
        super().__init__(problems, results)
        first = problems[0]
        self.problems = problems
        """Every error. `file`, `line`, `column` and `message` are those of the first."""
        self.results = results
        """The results for the rest of the input."""
        self.message = first.message
        self.file = first.location.file if first.location else None
        self.line = first.location.line or None if first.location else None
        self.column = first.location.column if first.location else None

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class InputWarning(UserWarning):
    """Something was guessed or left unchecked, such as a function with no partner."""
