"""The Python twin of `nwsim tune`."""

from itertools import count
from pathlib import Path
from typing import Unpack

from nwsim.ai.tuned_files import SUFFIX, TunedFile, is_tuned_file
from nwsim.analysis.tuning import confirmation, tuned_team
from nwsim.api.opening import opened_study
from nwsim.errors import InputError, quote, writing
from nwsim.runs.options import Options, PathLike
from nwsim.runs.plan import listed, without_plain_box
from nwsim.runs.results import Results
from nwsim.user_files import check_free


def tune(
    *policies: PathLike,
    budget: int | str | None = None,
    save: PathLike | None = None,
    **options: Unpack[Options],
) -> Results:
    """Fits a policy to a box, and saves it. The results set it against the original on new games.

    Args:
        policies: One policy, as a name or a file. By default `skilled`.
        budget: How many games to tune on. `games` is the number to confirm on.
        save: A new file ending in .json, to pass as a policy. By default tuned.json, or the next
            free name. The results' `as_json()["file"]` has it.
    """
    options["policy"] = [*policies, *listed(options.get("policy"))]
    path = _free_path() if save is None else _checked_path(Path(save))
    with opened_study("tune", options, budget=budget) as study:
        setups = without_plain_box(study.plan())
        if not setups[0].team.argument:
            raise InputError("tune takes a policy's name or file, which the saved file must name.")
        source = TunedFile.of(setups[0].team.argument, path)
        tuned = tuned_team(study, setups, budget, str(path))
        parameters = {**source.parameters, **tuned.parameters}
        file = TunedFile(source.policy, parameters, tuned.team.learned)
        rows = [{k: v for k, v in setup.labels().items() if k != "policy"} for setup in setups]
        with writing(path):  # before the confirmation, so that stopping that loses nothing
            path.write_text(file.as_text(rows), encoding="utf-8")
        return confirmation(study, setups, tuned)


def _free_path() -> Path:
    names = (
        Path(f"tuned-{number}{SUFFIX}" if number > 1 else f"tuned{SUFFIX}") for number in count(1)
    )
    return _checked_path(next(name for name in names if not name.exists()))


def _checked_path(path: Path) -> Path:
    if not is_tuned_file(path.name):
        raise InputError(f"--save: {quote(str(path))} must end in {SUFFIX}.")
    check_free(path)
    with writing(path):
        path.touch()
        path.unlink()
    return path
