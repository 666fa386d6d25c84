"""The list of built-in policies, and the result of checking one."""

from collections.abc import Mapping, Sequence
from typing import Any

from nwsim.ai.catalogue import catalogue
from nwsim.ai.policy import Team
from nwsim.engine.state import ROLES
from nwsim.errors import Option
from nwsim.language import msg, tr
from nwsim.play.contract import Finding
from nwsim.views.sheet import Footnote, Sheet
from nwsim.views.wording import ROLE_NAMES


def catalogue_json() -> dict[str, object]:
    return {
        "teams": [{"name": name, **team._asdict()} for name, team in catalogue().teams.items()],
        "policies": [
            {"role": role, "name": name, "summary": policy.summary, "parameters": policy.defaults}
            for role, policies in catalogue().policies.items()
            for name, policy in policies.items()
        ],
    }


def catalogue_sheet() -> Sheet:
    sections: dict[str, Mapping[str, Any]] = {"teams": catalogue().teams, **catalogue().policies}
    lines, policy = [], Option("policy")
    for heading, entries in sections.items():
        listed = (f"  {name:<9} {tr(entry.summary)}" for name, entry in entries.items())
        lines += [tr(ROLE_NAMES.get(heading, msg("teams"))).capitalize(), *listed, ""]
    return [
        *lines,
        Footnote(
            tr(
                "Mix them as movement/crossroads/sharing, as in {policy} skilled/never/generous.",
                policy=policy,
            )
        ),
        Footnote(
            tr(
                "Set parameters as in {policy} casual:slips=0.2; {json} lists them all.",
                policy=policy,
                json=Option("json"),
            )
        ),
    ]


def contract_sheet(team: Team, findings: Sequence[Finding], is_idle: bool) -> Sheet:
    lines = []
    for role, policy in zip(ROLES, team.policies, strict=True):
        how = tr("compiled") if policy.is_plugin else tr("built in")
        if policy.is_plugin and policy.why_plain:
            how = tr("plain Python, since Numba says: {reason}", reason=policy.why_plain)
        lines.append(f"{tr(ROLE_NAMES[role]):<11} {policy.name} ({how})")
    lines.append("")
    for promise, breach, is_binding in findings:
        if not breach:
            lines.append(tr("ok      {promise}.", promise=promise))
        elif is_binding:
            lines += [tr("FAILED  {promise}.", promise=promise), f"        {breach}"]
        else:
            lines += [tr("Note    It fails with abilities and four heroes."), f"        {breach}"]
    idle = tr("Note    In these trials it played the very games of its base: does it always defer?")
    return [*lines, idle] if is_idle else lines
