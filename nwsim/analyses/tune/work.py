"""Fitting a policy to a box, and confirming the gain on games that the fit never saw."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from nwsim.ai.parameters import with_parameters
from nwsim.ai.policy import Team
from nwsim.ai.teams import learns, with_learned
from nwsim.ai.tuned_files import SUFFIX, TunedFile, is_tuned_file
from nwsim.analyses.compare.answer import Comparison
from nwsim.analyses.compare.work import pair_of, paired
from nwsim.analyses.differences import BETTER, WORSE, play_paired
from nwsim.analyses.requests import CompareRequest, TuneRequest
from nwsim.analyses.tune import fitting
from nwsim.command_lines import shell_word
from nwsim.errors import InputError, Option, quote
from nwsim.language import tr
from nwsim.play.setups import without_plain_box
from nwsim.quantities import MAX_GAMES, MAX_SEED, read_count
from nwsim.studies.files import holds_study
from nwsim.studies.rows import Row
from nwsim.studies.running import Analysis, Study
from nwsim.user_files import check_free, check_writable, free_name, user_path, write_once
from nwsim.views.sheet import Sheet

USUAL_FILE = f"tuned{SUFFIX}"
FIRST_TRAINING_SEED = 2**62  # far from any that a user would confirm on
LEAST_BUDGET = 100
SMALL_SHARE = 0.1  # of the usual budget
CONFIRMING_SHARE = 2.5  # of the policy's usual number of games, since gains are small


class Tuning(Comparison):
    budget: int  # the games that were tuned on: whole generations or rounds
    parameters: dict[str, int | float]  # those that were fitted
    file: str

    def tables(self) -> Sheet:
        return [
            *super().tables(),
            "",
            tr(
                "Tuned on {budget:,} other games. {advice}",
                budget=self.budget,
                advice=self._advice(),
            ),
        ]

    def can_play_until_decided(self) -> bool:
        return False

    def _advice(self) -> str:
        found, file = {pair.verdict for pair in self.differences}, shell_word(self.file)
        larger = tr("a larger {budget}", budget=Option("budget"))
        if self.is_same_game(self.differences[0]):
            return tr("They led to no change, so {file} plays as the original does.", file=file)
        if WORSE in found:
            return tr(
                "{file} is worse in some row: delete it, and try {larger}.",
                file=file,
                larger=larger,
            )
        if BETTER in found:
            extent = "" if found == {BETTER} else tr(" for some of the rows")
            return tr(
                "The gain is confirmed{extent}. To play it: {policy} {file}",
                extent=extent,
                policy=Option("policy"),
                file=file,
            )
        return tr(
            "No gain is confirmed for {file}. Try {larger}, or more {games}.",
            file=file,
            larger=larger,
            games=Option("games"),
        )


class TuneAnalysis(Analysis[TuneRequest]):
    NAME, ANSWER = "tune", Tuning
    TAKES_ONE_BOX = True

    def __init__(self, request: TuneRequest) -> None:
        super().__init__(request)
        self._path = _checked_path(request)
        self.setups = without_plain_box(self.plan())
        self._team = team = self._only_team()
        self._source = TunedFile.of(team.argument, self._path)
        self._parameters = fitting.parameters_of(team)
        if self._parameters:
            fitting.import_cma()
            self._usual_budget = fitting.USUAL_BUDGETS * team.default_games
        elif any(learns(policy) for _, policy in team.seated()):
            self._usual_budget = fitting.USUAL_TRAINING_BUDGET
        else:
            raise InputError(
                tr(
                    "{team} has no parameters to tune. Give a plug-in a Memory with numbers in it.",
                    team=team.name,
                )
            )
        self._budget = self._usual_budget
        if request.budget is not None:
            self._budget = read_count(Option("budget"), request.budget, LEAST_BUDGET, MAX_GAMES)
        self.choices = {"budget": self._budget}

    def play(self, study: Study) -> tuple[Sequence[Row], Tuning]:
        team, fitted, played = self._fit(study)
        file = self._save(team, fitted)  # first, so that stopping what follows loses nothing
        team = replace(team, name=file, argument=file)
        rows = [
            study.row(each) for setup in self.setups for each in (setup, replace(setup, team=team))
        ]
        differences = [each for group in paired(rows, "policy") for each in group]
        play_paired(study, differences, self.games_for(self.setups, CONFIRMING_SHARE))
        return rows, Tuning(
            **study.summary(rows),
            differences=[
                pair_of(each, rows, "policy", CompareRequest.margin) for each in differences
            ],
            by="policy",
            margin=CompareRequest.margin,
            until_decided=False,
            budget=played,
            parameters=fitted,
            file=file,
        )

    def _only_team(self) -> Team:
        first = self.setups[0]
        if not first.team.argument:
            raise InputError(
                tr("tune takes a policy's name or file, which the saved file must name.")
            )
        if any(setup.team != first.team for setup in self.setups):
            raise InputError(
                tr(
                    "tune takes one policy, as in: nwsim tune skilled {box} my_box.toml",
                    box=Option("box"),
                )
            )
        if any(setup.sources != first.sources for setup in self.setups):
            raise InputError(
                tr("tune takes one {variant}; combine variants as a+b.", variant=Option("variant"))
            )
        return first.team

    def _fit(self, study: Study) -> tuple[Team, dict[str, float], int]:
        """The tuned team, its fitted parameters, and the games that this took."""
        seed = (self.request.seed + FIRST_TRAINING_SEED) % (MAX_SEED + 1)
        if self._budget < SMALL_SHARE * self._usual_budget:
            study.progress.notice(
                tr(
                    "So small a {budget} may make {team} worse. Its usual one is {usual_budget:,}.",
                    budget=Option("budget"),
                    team=self._team.name,
                    usual_budget=self._usual_budget,
                )
            )
        if self._parameters:
            fitted, played = fitting.fit(study, self.setups, self._parameters, self._budget, seed)
            return with_parameters(self._team, fitted), fitted, played
        jobs = self.request.options.get("jobs")
        weights, played = fitting.train(study, self.setups, self._budget, seed, jobs)
        return with_learned(self._team, weights), {}, played

    def _save(self, team: Team, fitted: dict[str, float]) -> str:
        file = TunedFile(self._source.policy, {**self._source.parameters, **fitted}, team.learned)
        labels = (setup.labels() for setup in self.setups)
        text = file.as_text([{k: v for k, v in each.items() if k != "policy"} for each in labels])
        path = free_name(self._path, text)
        write_once(path, text)
        return str(path)


def _checked_path(request: TuneRequest) -> Path:
    """Before any game. A study that goes on may have written its file already."""
    save, out = request.save, request.options.get("out")
    path = user_path(USUAL_FILE if save is None else save)
    if not is_tuned_file(path.name):
        raise InputError(
            tr("{path} must end in {suffix}.", path=quote(str(path)), suffix=SUFFIX), Option("save")
        )
    if save is not None and (out is None or not holds_study(user_path(out))):
        check_free(path)
    check_writable(path)
    return path


ANALYSIS = TuneAnalysis
