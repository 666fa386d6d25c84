"""What is wrong with a box, gathered so that a user can mend it all in one go."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from nwsim.errors import InputError

MOST_PROBLEMS_SHOWN = 20


@dataclass(frozen=True)
class Problem:
    key: str
    message: str
    source: str = ""  # the file or option that gave the value

    def __str__(self) -> str:
        return ": ".join(part for part in (self.source, self.key[:100], self.message) if part)


class BoxError(InputError):
    """A box that cannot be played."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__(problems)
        self.problems = tuple(problems)

    def __str__(self) -> str:
        lines = [str(problem) for problem in self.problems[:MOST_PROBLEMS_SHOWN]]
        if len(self.problems) > MOST_PROBLEMS_SHOWN:
            lines.append(f"... and {len(self.problems) - MOST_PROBLEMS_SHOWN} more.")
        return "\n".join(lines)


class Problems(list[Problem]):
    @contextmanager
    def noting(self, key: str, source: str = "") -> Iterator[None]:
        """Notes an InputError against `key`, and goes on."""
        try:
            yield
        except InputError as error:
            self.append(Problem(key, str(error), source))

    def raise_any(self) -> None:
        if self:
            raise BoxError(self)
