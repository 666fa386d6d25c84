"""From what a user types after --policy to a team."""

from nwsim.ai.catalogue import catalogue
from nwsim.ai.policy import Policy, Team
from nwsim.engine.state import ROLES
from nwsim.errors import InputError, quote, unknown


def team_for(text: str) -> Team:
    names = [name.strip() for name in str(text).split("/")]
    if len(names) == 1:
        _check_team_name(names[0])
        names *= len(ROLES)
    if len(names) != len(ROLES):
        raise InputError(
            f"--policy: {quote(text)} must be one team, or three names as "
            "movement/crossroads/sharing, such as nearest/never/generous."
        )
    return Team(text, tuple(_policy_for(*pair) for pair in zip(ROLES, names, strict=True)))


def _check_team_name(name: str) -> None:
    if name not in catalogue().teams:
        raise InputError(
            f"--policy: {unknown('team', name, catalogue().teams)} "
            "Or give three names as movement/crossroads/sharing."
        )


def _policy_for(role: str, name: str) -> Policy:
    policies, teams = catalogue().policies[role], catalogue().teams
    if name in teams:
        name = teams[name].members.split("/")[ROLES.index(role)]
    if name not in policies:
        raise InputError(f"--policy: {unknown(f'{role} policy', name, policies | teams)}")
    return policies[name]
