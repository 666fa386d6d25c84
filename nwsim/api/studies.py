"""The Python twins of the commands that play many games."""

from functools import partial
from pathlib import Path
from typing import Any, Unpack

from nwsim.ai.teams import TeamSource
from nwsim.analyses import balance as balancing
from nwsim.analyses import sensitivity as nudging
from nwsim.analyses import sweep as sweeping
from nwsim.analyses.axes import Vary
from nwsim.analyses.comparison import comparison
from nwsim.analyses.experiment_files import read_experiment
from nwsim.analyses.robustness import robustness
from nwsim.analyses.win_rates import win_rates
from nwsim.api.opening import opened_study
from nwsim.command_lines import shell_word
from nwsim.errors import InputError, Option
from nwsim.quantities import listed
from nwsim.studies.options import Options, PathLike, reusable
from nwsim.studies.results import Results
from nwsim.studies.storage.files import read_manifest
from nwsim.studies.storage.loading import UNFINISHED_NOTICE, open_study
from nwsim.user_files import check_free, user_path
from nwsim.views.progress import Notices
from nwsim.views.variant_files import save_proposal
from nwsim.views.wording import read_language

Rate = float | str | None


def simulate(*, precision: Rate = None, **options: Unpack[Options]) -> Results:
    """Plays games, as `nwsim run` does, and returns their figures.

    Args:
        precision: In place of `games`: play until the 95% interval is at most this wide.

    Options, which every function that plays takes:
        players: A player count or a list of them. By default 2 and 3.
        heroes: Who plays, in turn order, or "all" for every pair.
        games: How many games each row plays. By default a few seconds' worth.
        seed: Fixes every game. By default 0.
        jobs: How many cores to use. By default all.
        scheduler: The address of a Dask scheduler, whose workers then play in place of `jobs`.
        policy: A team such as "casual" or "nearest/never/selfish", a plug-in file, a function,
            what `nwsim.team` returns, or a list of those.
        box: A box file, laid over the standard box.
        variant: A built-in variant or a file, or a list. Each gets rows after the plain box's.
        set: Box values by dotted key, such as `{"cards.skull": 2, "cards.vega": "+=1"}`.
        out: A folder in which to store the study. The same call goes on from what it holds.
        details: Also gather what lies beyond the win rate. `out` always does.
        keep_games: False keeps only the summary, in constant memory.

    Raises:
        InputError: An option or the box is not valid. Nothing has been played.
        PolicyError: A policy raised an exception or chose an illegal action.
        RuntimeError: The disk is full, or a worker process or the scheduler was lost.
    """
    with opened_study("run", options, precision=precision) as study:
        return win_rates(study, study.plan(), precision)


def compare(
    *policies: TeamSource,
    by: str | None = None,
    until_decided: bool = False,
    margin: Rate = None,
    **options: Unpack[Options],
) -> Results:
    """Sets rows against the first on the same seeds. See `differences` in the results.

    Args:
        policies: Each as `simulate` takes one.
        by: What to set against each other: "policy" (the default), "players" or "variant".
        until_decided: Play until each difference has a known sign, or is known to be under the
            margin. `games` is then the most to play.
        margin: A difference in win rate that is too small to matter. By default 0.005.
    """
    options["policy"] = [
        each for given in (*policies, options.get("policy")) for each in listed(given)
    ]
    with opened_study(
        "compare", options, by=by, until_decided=until_decided, margin=margin
    ) as study:
        return comparison(study, study.plan(), by or "policy", until_decided, margin)


def sweep(vary: Vary, **options: Unpack[Options]) -> Results:
    """Plays every value of one key, or of two. See `impossible` in the results.

    Args:
        vary: As "cards.skull=0..6" or `{"cards.skull": range(7)}`, for one key or two.
    """
    vary = reusable(vary)
    with opened_study("sweep", options, vary=vary) as study:
        return sweeping.sweep(study, vary)


def experiment(file: PathLike, **options: Unpack[Options]) -> Results:
    """Runs an experiment file. Options given here replace the file's."""
    options = reusable(options)
    planned = read_experiment(user_path(file), options)
    command = f"experiment {shell_word(str(file))}"
    with opened_study(command, planned.options, typed=options) as study:
        return planned.run(study)


def estimate_experiment(file: PathLike, **options: Unpack[Options]) -> dict[str, Any]:
    """Checks an experiment file, and returns its `rows`, `games` and estimated `seconds`."""
    options = reusable(options)
    planned = read_experiment(user_path(file), options)
    with opened_study("experiment", planned.options) as study:
        return planned.estimate(study)


def balance(
    target: Rate = None,
    *,
    equal: bool = False,
    vary: Vary | None = None,
    tolerance: Rate = None,
    save: PathLike | None = None,
    lang: str = "en",
    **options: Unpack[Options],
) -> Results:
    """Searches for the smallest changes that reach a win rate. See `candidates` in the results.

    Args:
        target: The win rate wanted for every player count, as 0.7 or "70%".
        equal: In place of a target: close the gap between two and three players.
        vary: The keys and values to try, as for `sweep`. By default what a family can change
            with the pieces in the box, and the policy is then `casual` unless another is given.
        tolerance: How near is near enough. By default 0.01.
        save: A new file for the best proposal, as a variant.
        lang: The language of its description, "en" or "nl".
    """
    if save is not None:
        check_free(user_path(save))
    vary, language = reusable(vary), read_language(lang)
    own: dict[str, Any] = {"target": target, "equal": equal, "vary": vary, "tolerance": tolerance}
    with opened_study("balance", options, **own) as study:
        results = balancing.balance(study, target, equal, vary, tolerance)
    if save is not None:
        save_proposal(results.as_json(), user_path(save), language)
    return results


def sensitivity(
    *, assumed: bool = False, boxes: int | str | None = None, **options: Unpack[Options]
) -> Results:
    """The worth of one more and one fewer of each piece. See `sensitivities` in the results.

    Args:
        assumed: Instead, draw plausible boxes around the guessed values. See `conclusions` and
            `components` in the results. The policies are then `skilled` and `casual` by default.
        boxes: How many to draw. By default 100.
    """
    if boxes is not None and not assumed:
        raise InputError(f"{Option('boxes')} goes with {Option('assumed')}.")
    with opened_study("sensitivity", options, assumed=assumed, boxes=boxes) as study:
        if not assumed:
            return nudging.sensitivity(study, study.plan())
        policies = options.get("policy") or ["skilled", "casual"]
        return robustness(study, partial(study.plan, policy=policies), boxes)


def report(folder: PathLike) -> Path:
    """Writes `report.html` and the charts into a stored study's folder, and returns the page."""
    from nwsim.views.report import write_report

    path = user_path(folder)
    results = open_study(path)
    if results.unfinished:
        Notices().notice(UNFINISHED_NOTICE.format(folder=folder))
    return write_report(results, read_manifest(path), path)
