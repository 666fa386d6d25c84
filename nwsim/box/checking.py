"""Everything that is wrong with a box file, found in one go."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from nwsim.box.board import board_of, naming_problems
from nwsim.box.components import HEROES
from nwsim.box.contents import Box, all_located, count_problems, own_box
from nwsim.box.files import read_document
from nwsim.box.layers import read_layer
from nwsim.box.problems import BoxError, Problem
from nwsim.box.rulebook import Contradiction, contradictions
from nwsim.box.schema import POSITIONS


@dataclass(frozen=True)
class Verdict:
    box: Box  # as much of it as could be read
    problems: Sequence[Problem]
    contradictions: Sequence[Contradiction]


def check_file(path: Path) -> Verdict:
    """Raises an InputError only if the file cannot be read at all."""
    layer, _, unread = read_layer(read_document(path), str(path), path.stem)
    box, unmade = own_box(layer)
    # A bad value leaves a gap or the standard one. What follows from that is not the user's doing.
    broken = [key for problem in unread for key in problem.related]
    counts = (problem for party in (HEROES, HEROES[:2]) for problem in count_problems(box, party))
    found = [
        *(problem for problem in counts if not any(map(problem.concerns, broken))),
        *_board_problems(box, broken),
    ]
    problems = [*unread, *unmade, *all_located(found, box)]
    return Verdict(
        box,
        sorted(problems, key=lambda problem: problem.line),
        [
            each
            for each in contradictions(box)
            if not any(key.startswith(each.key) for key in broken)
        ],
    )


def _board_problems(box: Box, broken: Iterable[str]) -> Sequence[Problem]:
    gaps = {key for key in broken if key.startswith("board.") and not key.startswith(POSITIONS)}
    try:
        if gaps:
            return naming_problems(box.values) if gaps == {"board.roads"} else []
        board_of(box.values)
    except BoxError as error:
        return error.problems
    return []
