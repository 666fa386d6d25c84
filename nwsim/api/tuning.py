"""The Python twin of `nwsim tune`."""

from pathlib import Path
from typing import Unpack

from nwsim.ai.tuned_files import SUFFIX, TunedFile, is_tuned_file
from nwsim.analyses.tuning import confirmation, tuned_team
from nwsim.api.opening import opened_study
from nwsim.errors import InputError, Option, quote
from nwsim.play.setups import without_plain_box
from nwsim.quantities import listed
from nwsim.studies.options import Options, PathLike
from nwsim.studies.results import Results
from nwsim.studies.storage.files import holds_study
from nwsim.user_files import check_free, free_name, user_path, write_new, write_once

USUAL_FILE = f"tuned{SUFFIX}"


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
    wanted = _checked_path(save, options.get("out"))
    with opened_study("tune", options, budget=budget) as study:
        setups = without_plain_box(study.plan())
        if not setups[0].team.argument:
            raise InputError("tune takes a policy's name or file, which the saved file must name.")
        source = TunedFile.of(setups[0].team.argument, wanted)
        tuned = tuned_team(study, setups, budget)
        parameters = {**source.parameters, **tuned.parameters}
        file = TunedFile(source.policy, parameters, tuned.team.learned)
        rows = [{k: v for k, v in setup.labels().items() if k != "policy"} for setup in setups]
        text = file.as_text(rows)
        path = free_name(wanted, text)
        write_once(path, text)  # before the confirmation, so that stopping that loses nothing
        return confirmation(study, setups, tuned, str(path))


def _checked_path(save: PathLike | None, out: PathLike | None) -> Path:
    """Before any game. A study that goes on may have written its file already."""
    path = user_path(USUAL_FILE if save is None else save)
    if not is_tuned_file(path.name):
        raise InputError(f"{quote(str(path))} must end in {SUFFIX}.", Option("save"))
    if save is not None and (out is None or not holds_study(user_path(out))):
        check_free(path)
    trial = free_name(path)
    write_new(trial, "")
    trial.unlink()
    return path
