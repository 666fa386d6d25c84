"""Setting policies, player counts or variants against the first, on the same seeds."""

from collections.abc import Sequence
from itertools import count

from nwsim.analyses.differences import UNDECIDED, Difference, play_paired
from nwsim.errors import InputError, Option, unknown
from nwsim.play.setups import Setup
from nwsim.quantities import MAX_GAMES, read_points
from nwsim.stats import ALPHA, share_of_look
from nwsim.studies.details import Record
from nwsim.studies.results import Results
from nwsim.studies.rows import Row
from nwsim.studies.study import Study

DEFAULT_MARGIN = 0.005
FINEST_MARGIN = 1e-4
FIRST_LOOK_GAMES = 500
TOO_FEW = {
    "policy": "name at least two policies, as in: nwsim compare casual skilled",
    "players": f"{Option('by')} players needs at least two player counts or pairs, as in {Option('players')} 2,3.",
    "variant": f"{Option('by')} variant needs a variant to set against the plain box, as in {Option('variant')} easy.",
}


def families(setups: Sequence[Setup], by: str) -> list[list[int]]:
    """The numbers of the set-ups, in groups that differ only in `by`."""
    groups: dict[object, list[int]] = {}
    for number, setup in enumerate(setups):
        traits = {
            "policy": setup.team,
            "players": (setup.players, setup.heroes),
            "variant": setup.sources,
        }
        del traits[by]
        groups.setdefault(tuple(traits.values()), []).append(number)
    return [group for group in groups.values() if len(group) > 1]


def check_comparable(setups: Sequence[Setup], by: str) -> None:
    if not families(setups, by):
        raise InputError(TOO_FEW[by])


def label_by(setup: Setup, by: str) -> str:
    if by == "players":
        return f"{setup.players}:{','.join(setup.heroes)}"
    return setup.team.name if by == "policy" else setup.variant


def comparison(
    study: Study,
    setups: Sequence[Setup],
    by: str = "policy",
    until_decided: bool = False,
    margin: object = None,
) -> Results:
    if by not in TOO_FEW:
        raise InputError(unknown("choice", by, TOO_FEW), Option("by"))
    width = (
        DEFAULT_MARGIN if margin is None else read_points(Option("margin"), margin, FINEST_MARGIN)
    )
    check_comparable(setups, by)
    study.begin("compare", setups, by=by, until_decided=until_decided, margin=width)
    games = None if until_decided else study.games_for(setups)
    return study.finish(*play_comparison(study, setups, games, by, width))


def play_comparison(
    study: Study,
    setups: Sequence[Setup],
    games: int | None,
    by: str = "policy",
    margin: float = DEFAULT_MARGIN,
) -> tuple[list[Row], Record]:
    """With no number of games, until decided. Returns the rows, and what the JSON gains."""
    rows = [study.row(setup) for setup in setups]
    groups = [
        [Difference(rows[n], rows[first]) for n in rest] for first, *rest in families(setups, by)
    ]
    pairs = [pair for group in groups for pair in group]
    for pair in pairs:
        pair.alpha = ALPHA / len(pairs)
    if games is None:
        for group in groups:
            _play_until_decided(study, group, margin)
    else:
        play_paired(study, pairs, games)
    differences = [_as_json(pair, rows, by, margin) for pair in pairs]
    return rows, {
        "differences": differences,
        "by": by,
        "margin": margin,
        "until_decided": not games,
    }


def _play_until_decided(study: Study, group: Sequence[Difference], margin: float) -> None:
    """Doubles the games between looks. Those with one baseline stop together."""
    alpha, most = group[0].alpha, study.games or MAX_GAMES
    for look in count():
        goal = min(FIRST_LOOK_GAMES << look, most)
        play_paired(study, group, goal)
        for pair in group:
            pair.alpha = alpha * share_of_look(look)
        if goal == most or all(pair.verdict(margin) != UNDECIDED for pair in group):
            return


def _as_json(pair: Difference, rows: Sequence[Row], by: str, margin: float) -> Record:
    return {
        **pair.row.setup.labels(),
        "baseline": label_by(pair.baseline.setup, by),
        **pair.figures(),
        "verdict": pair.verdict(margin),
        "only_row_won": pair.gains.count,
        "only_baseline_won": pair.losses.count,
        "games_gained": pair.gains.examples,
        "games_lost": pair.losses.examples,
        "row": rows.index(pair.row),
        "baseline_row": rows.index(pair.baseline),
    }
