"""Giving heroes a team of their own, as in `keelin=skilled`."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from nwsim.ai.policy import Team
from nwsim.ai.teams import TeamSource, team_for
from nwsim.box.components import HEROES, MAX_HEROES
from nwsim.box.spelling import plain_key
from nwsim.errors import InputError, Option, notice, quote, unknown
from nwsim.language import listing, msg, tr
from nwsim.quantities import listed

Seats = Mapping[str, TeamSource] | Iterable[str] | str | None


def read_seats(given: Seats) -> dict[str, Team]:
    """The rulebook's heroes come first, in their order."""
    pairs = given.items() if isinstance(given, Mapping) else map(_split, listed(given))
    seats: dict[str, Team] = {}
    for typed, source in pairs:
        if (hero := plain_key(str(typed))) in seats:
            raise InputError(
                tr("{hero} is given twice. A hero has one policy.", hero=hero), Option("seat")
            )
        try:
            seats[hero] = team_for(source)
        except InputError as error:
            reason = error.reason if error.option else str(error)
            raise InputError(
                tr("for {hero}: {reason}", hero=hero, reason=reason), Option("seat")
            ) from None
    return {hero: seats[hero] for hero in (*HEROES, *sorted(seats)) if hero in seats}


def _split(text: object) -> tuple[str, str]:
    hero, equals, policy = str(text).partition("=")
    if not (equals and policy.strip()) or ":" in hero:
        raise InputError(
            tr("{text} must be HERO=POLICY, as in keelin=skilled.", text=quote(text)),
            Option("seat"),
        )
    return hero, policy


def check_seats(seats: Collection[str], parties: Sequence[Sequence[str]]) -> None:
    known = list(dict.fromkeys([*HEROES, *(hero for party in parties for hero in party)]))
    if len(seats) > MAX_HEROES:
        raise InputError(tr("at most {most} heroes play.", most=MAX_HEROES), Option("seat"))
    for hero in seats:
        if hero not in known:
            raise InputError(unknown(msg("hero"), hero, known), Option("seat"))
        without = [party for party in parties if hero not in party]
        if len(without) == len(parties):
            raise InputError(
                tr(
                    "{hero} does not play. The heroes are {parties}.",
                    hero=hero,
                    parties=", ".join(parties[0]),
                ),
                Option("seat"),
            )
        if without:
            notice(
                tr(
                    "The seat of {hero} is empty where only {without} play.",
                    hero=hero,
                    without=listing(without[0]),
                )
            )


def with_seats(team: Team, seats: Mapping[str, Team], playing: Collection[str]) -> Team:
    """`team` plays the other heroes, if there are any."""
    if not seats:
        return team
    name = " ".join(f"{hero}={own.name}" for hero, own in seats.items())
    if all(hero in seats for hero in playing):
        team = next(iter(seats.values()))
    else:
        name = f"{team.name} with {name}"
    return replace(team, name=name, seats=tuple(seats.items()))
