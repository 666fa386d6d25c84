"""What is wrong with a box, gathered so that a user can mend it all in one go."""

from collections.abc import Sequence
from dataclasses import dataclass

from nwsim.errors import InputError, quote
from nwsim.language import tr

MOST_PROBLEMS_SHOWN = 20
MOST_PROBLEMS_SOUGHT = 100  # finding the nearest spelling takes time


def origin(source: str, line: int) -> str:
    return tr("{source}, line {line}", source=source, line=line) if line else source


def twice(first: str, line: int) -> str:
    """The message for a key that was given before, perhaps in another spelling."""
    where = tr(" on line {line}", line=line) if line else ""
    return tr(
        "is given twice: it is the same key as {first}{where}. Keep one.",
        first=quote(first),
        where=where,
    )


@dataclass(frozen=True)
class Problem:
    key: str
    message: str
    source: str = ""  # the file or option that gave the value
    line: int = 0  # in that file, if known
    item: int = 0  # of the key's list, counted from 1, if one item is at fault
    related: tuple[str, ...] = ()  # other keys or tables that could mend it
    plain: str = ""  # the whole of it in a sentence without keys, for the app

    def __str__(self) -> str:
        parts = (origin(self.source, self.line), self.key[:100], self.message)
        return ": ".join(part for part in parts if part)

    def concerns(self, key: str) -> bool:
        return any(f"{key}.".startswith(f"{own}.") for own in (self.key, *self.related))


class BoxError(InputError):
    """A box that cannot be played."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__(problems)
        self.problems = tuple(problems)

    def __str__(self) -> str:
        lines = [str(problem) for problem in self.problems[:MOST_PROBLEMS_SHOWN]]
        if len(self.problems) > MOST_PROBLEMS_SHOWN:
            lines.append(
                tr("... and {count} more.", count=len(self.problems) - MOST_PROBLEMS_SHOWN)
            )
        return "\n".join(lines)


class Problems(list[Problem]):
    def raise_any(self) -> None:
        if self:
            raise BoxError(self)
