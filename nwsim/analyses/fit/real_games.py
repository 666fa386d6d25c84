"""What a log of real games says: the table's pace, and how the forecasts came out."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from nwsim.ai.builtin.family import with_skill
from nwsim.ai.teams import team_for, with_seats
from nwsim.analyses.fit.likelihood import PLAYED_SKILLS, SKILLS, Results
from nwsim.box.components import MAX_SECONDS, PACE
from nwsim.box.contents import standard_box
from nwsim.games.log import Logged
from nwsim.jit import Floats, Ints
from nwsim.language import counted, msg, tr
from nwsim.play.setups import Setup
from nwsim.stats import ALPHA, z_score
from nwsim.studies.rows import Row
from nwsim.studies.running import Study
from nwsim.studies.summary import Data

GAMES_IN_ALL, FEWEST_GAMES, MOST_GAMES = 150_000, 300, 4000  # the last two are for one row
ROUGHNESS = 0.15  # of "about half an hour", as a standard deviation of its logarithm
_VERDICTS = {
    "as_forecast": msg("Luck can explain the difference."),
    "more": msg("You win clearly more often than that."),
    "fewer": msg("You win clearly less often than that."),
}


class Forecast(Data):
    """For one game, with the skills that had been entered before it and the pace of its box."""

    id: str
    win_rate: float
    minutes: float  # the mean of the games that end as it did


class RealGames(Data):
    games: int
    won: int
    minutes: float  # their mean
    forecasts: list[Forecast]
    verdict: str
    turn_seconds: int
    turn_low: int
    turn_high: int
    fight_seconds: int

    def sentences(self) -> list[str]:
        wins = tr(
            "You won {won} of the {games} in the log. With the skills that were entered before "
            "each game, the forecast was {wins:.1f}.",
            won=self.won,
            games=counted(self.games, "game", "games"),
            wins=sum(each.win_rate for each in self.forecasts),
        )
        minutes = tr(
            "A game took {minutes:.0f} minutes on average, against a forecast of {forecast:.0f} "
            "for games that end as these did.",
            minutes=self.minutes,
            forecast=np.mean([each.minutes for each in self.forecasts]),
        )
        pace = tr(
            "That fits a pace of {turn} seconds a turn (95% interval: {low} to {high}), and "
            "{fight} more a fight.",
            turn=self.turn_seconds,
            low=self.turn_low,
            high=self.turn_high,
            fight=self.fight_seconds,
        )
        return [f"{wins} {tr(_VERDICTS[self.verdict])}", f"{minutes} {pace}"]


class LoggedGames:
    """Each game has a row for its forecast, and one for each skill of the dial on its box."""

    def __init__(self, logged: Sequence[Logged]) -> None:
        self._logged = logged
        # A game's length cannot tell turns from fights, so their proportion stays as it is.
        paced = [each.box for each in logged if each.box[PACE[0]]]
        self._pace = {key: (paced[-1] if paced else standard_box())[key] for key in PACE}
        self.setups = [_as_entered(each) for each in logged]
        self._rows: dict[str, Row] = {}
        self._forecasts = [self._row(setup) for setup in self.setups]
        self._dials = [self._dial(setup) for setup in self.setups]

    def _row(self, setup: Setup) -> Row:
        key = repr((setup.heroes, setup.team.name, sorted(setup.box.values.items())))
        return self._rows.setdefault(key, Row(setup, shows_experience=True))

    def _dial(self, setup: Setup) -> tuple[Row, ...]:
        paced = setup.with_settings(self._pace)
        teams = (team_for(with_skill(skill)) for skill in PLAYED_SKILLS.tolist())
        return tuple(self._row(replace(paced, team=team)) for team in teams)

    def results(self, study: Study, games: int | None) -> list[Results]:
        rows = list(self._rows.values())
        usual = min(max(GAMES_IN_ALL // max(len(rows), 1), FEWEST_GAMES), MOST_GAMES)
        study.play(rows, games or usual)
        outcomes: dict[tuple[Row, ...], list[bool]] = {}
        for dial, each in zip(self._dials, self._logged, strict=True):
            outcomes.setdefault(dial, []).append(each.game.won)
        return [
            Results([row.figures() for row in dial], sum(won), len(won))
            for dial, won in outcomes.items()
        ]

    def figures(self, likelihoods: Floats) -> RealGames:
        """`likelihoods` has a share for each of `SKILLS`."""
        games = [each.game for each in self._logged]
        forecasts = [
            Forecast(game.id, row.tally.win_rate, _mean(*_minutes(row, game.won)))
            for game, row in zip(games, self._forecasts, strict=True)
        ]
        won, (slower, error) = sum(game.won for game in games), self._slower(likelihoods)
        turn, fight = self._pace.values()
        factors = np.exp(slower + z_score() * error * np.array([0, -1, 1]))
        middle, low, high = (min(max(round(turn * each), 1), MAX_SECONDS) for each in factors)
        return RealGames(
            *(len(games), won, float(np.mean([game.minutes for game in games])), forecasts),
            _verdict(won, [each.win_rate for each in forecasts]),
            *(middle, low, high, min(round(fight * factors[0]), MAX_SECONDS)),
        )

    def _slower(self, likelihoods: Floats) -> tuple[float, float]:
        """The logarithm of how much slower the table is than the pace, and its standard error.

        Better play makes longer games, so doubt about the skill is doubt about the pace too.
        """
        gaps, weights = np.zeros((2, len(self._logged), len(PLAYED_SKILLS)))
        for n, (each, dial) in enumerate(zip(self._logged, self._dials, strict=True)):
            for at, row in enumerate(dial):
                minutes, counts = _minutes(row, each.game.won)
                own = np.log(each.game.minutes / np.maximum(minutes, 1))
                gaps[n, at] = _mean(own, counts)
                weights[n, at] = 1 / (_mean((own - gaps[n, at]) ** 2, counts) + ROUGHNESS**2)
        by_skill = np.average(gaps, 0, weights), 1 / weights.sum(0)
        means, variances = (np.interp(SKILLS, PLAYED_SKILLS, each) for each in by_skill)
        mean = float(likelihoods @ means)
        return mean, float(np.sqrt(likelihoods @ (variances + (means - mean) ** 2)))


def _as_entered(logged: Logged) -> Setup:
    seats = {each.hero: team_for(with_skill(each.skill)) for each in logged.game.players}
    first = seats[logged.heroes[0]]
    others = {hero: team for hero, team in seats.items() if team.name != first.name}
    team = with_seats(first, others, logged.heroes)
    return Setup(len(seats), logged.heroes, logged.box.name, {}, team, logged.box)


def _minutes(row: Row, won: bool) -> tuple[Floats, Ints]:
    assert row.tally.distributions
    return row.tally.distributions.minutes_if(won)


def _mean(values: Floats, counts: Ints) -> float:
    return float(np.average(values, weights=counts))


def _verdict(won: int, chances: Sequence[float]) -> str:
    by_wins = reduce(np.convolve, ([1 - each, each] for each in chances), np.ones(1))
    if by_wins[won:].sum() <= ALPHA / 2:
        return "more"
    return "fewer" if by_wins[: won + 1].sum() <= ALPHA / 2 else "as_forecast"
