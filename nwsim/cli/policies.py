from typing import Annotated

import typer

from nwsim.cli import EXIT_FAILED, options
from nwsim.cli.output import print_json, prints_aside
from nwsim.views.terminal import print_sheet

app = typer.Typer(rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def policies(context: typer.Context, as_json: options.Json = False) -> None:
    """List the built-in policies, or check one of your own.

    \b
    Examples:
      nwsim policies
      nwsim policies check my_idea.py
    """
    if context.invoked_subcommand:
        return
    from nwsim.views.policies import catalogue_json, catalogue_sheet

    if as_json:
        print_json(catalogue_json())
    else:
        print_sheet(catalogue_sheet())


@app.command()
def check(
    policy: Annotated[str, typer.Argument(metavar="FILE", help="Anything that --policy takes.")],
) -> None:
    """Try a policy on ordinary and odd boxes. Exits with 1 if it breaks the contract."""
    from nwsim.ai.plugins.compiling import compiled
    from nwsim.ai.teams import team_for
    from nwsim.play.contract import changes_nothing, check_contract
    from nwsim.views.policies import contract_sheet
    from nwsim.views.progress import shown_progress

    with shown_progress(), prints_aside():
        team = compiled(team_for(policy))
        findings = list(check_contract(team))
        is_broken = any(finding.breach for finding in findings)
        is_idle = not is_broken and changes_nothing(team)
    print_sheet(contract_sheet(team, findings, is_idle))
    if is_broken:
        raise typer.Exit(EXIT_FAILED)
