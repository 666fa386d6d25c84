"""Fitting a policy to a box, and confirming the gain on games that the fit never saw."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from nwsim.ai.parameters import with_parameters
from nwsim.ai.policy import Team
from nwsim.ai.teams import learns, with_learned
from nwsim.analyses.comparison import play_comparison
from nwsim.analyses.tuning import networks, scripts
from nwsim.errors import InputError, Option
from nwsim.play.setups import Setup
from nwsim.quantities import MAX_GAMES, MAX_SEED, read_count
from nwsim.studies.results import Results
from nwsim.studies.study import Study

FIRST_TRAINING_SEED = 2**62  # far from any that a user would confirm on
LEAST_BUDGET = 100
SMALL_SHARE = 0.1  # of the usual budget
CONFIRMING_SHARE = 2.5  # of the policy's usual number of games, since gains are small


class Tuned(NamedTuple):
    team: Team
    parameters: dict[str, float]  # those that were fitted
    games: int  # the budget, rounded to whole generations or rounds


def tuned_team(study: Study, setups: Sequence[Setup], budget: object) -> Tuned:
    team = setups[0].team
    if any(setup.team != team for setup in setups):
        raise InputError(
            f"tune takes one policy, as in: nwsim tune skilled {Option('box')} my_box.toml"
        )
    if any(setup.sources != setups[0].sources for setup in setups):
        raise InputError(f"tune takes one {Option('variant')}; combine variants as a+b.")
    knobs = scripts.knobs_of(team)
    is_network = not knobs and any(learns(policy) for _, policy in team.seated())
    if not knobs and not is_network:
        raise InputError(
            f"{team.name} has no parameters to tune. Give a plug-in a Memory with numbers in it."
        )
    if knobs:
        scripts.optimiser()
    usual = networks.USUAL_BUDGET if is_network else scripts.USUAL_BUDGETS * team.default_games
    games = (
        usual if budget is None else read_count(Option("budget"), budget, LEAST_BUDGET, MAX_GAMES)
    )
    seed = (study.seed + FIRST_TRAINING_SEED) % (MAX_SEED + 1)
    study.begin("tune", setups, budget=games)

    if games < SMALL_SHARE * usual:
        study.workers.progress.notice(
            f"So small a {Option('budget')} may make {team.name} worse. Its usual one is {usual:,}."
        )
    if is_network:
        weights, played = networks.train(study, setups, games, seed)
        return Tuned(with_learned(team, weights), {}, played)
    fitted, played = scripts.fit(study, setups, knobs, games, seed)
    return Tuned(with_parameters(team, fitted), fitted, played)


def confirmation(study: Study, setups: Sequence[Setup], tuned: Tuned, file: str) -> Results:
    team = replace(tuned.team, name=file, argument=file)
    pairs = [each for setup in setups for each in (setup, replace(setup, team=team))]
    rows, extras = play_comparison(study, pairs, study.games_for(setups, CONFIRMING_SHARE))
    extras |= {"budget": tuned.games, "parameters": tuned.parameters, "file": file}
    return study.finish(rows, extras)
