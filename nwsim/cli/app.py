"""The commands, put together. Each imports what it needs when it runs, so help is instant."""

import errno
import io
import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from copy import copy
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from nwsim import __version__
from nwsim.analyses.requests import requests
from nwsim.cli import EXIT_BAD_INPUT, EXIT_FAILED, box, commands, playing, replay
from nwsim.cli.languages import (
    language_asked_for,
    translated_help,
    usage_errors_translated,
    with_languages,
)
from nwsim.cli.options import take_as_typed
from nwsim.cli.output import print_error, print_notice
from nwsim.errors import NO_ROOM, InputError, PolicyError, RunError, notices_to, quote, reason_for
from nwsim.language import tr


class _Shared:
    def get_params(self, ctx: Any) -> Any:
        parameters = super().get_params(ctx)  # type: ignore[misc]
        for parameter in parameters:
            take_as_typed(parameter)
        return parameters

    def get_help(self, ctx: Any) -> str:
        return translated_help(super().get_help(ctx))  # type: ignore[misc]


class _Group(_Shared, TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with usage_errors_translated(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with usage_errors_translated(ctx):
            return super().invoke(ctx)


app = typer.Typer(
    cls=_Group,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command()(commands.app)
for request in requests():
    app.command(request.COMMAND)(playing.command_for(request))
for command in (commands.report, replay.replay, commands.variants):
    app.command()(command)
app.add_typer(box.app, name="box", cls=_Group)
app.add_typer(commands.policies_app, name="policies", cls=_Group)


class _Command(_Shared, TyperCommand):
    """Says so if a repeated option drops a value."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with usage_errors_translated(ctx):
            return self._parsed(ctx, args)

    def _parsed(self, ctx: Any, args: list[str]) -> list[str]:
        values, _, given = self.make_parser(ctx).parse_args(args=list(args))
        for option, times in Counter(given).items():
            if times > 1 and not option.multiple and not getattr(option, "is_flag", False):
                last = quote(values[option.name or ""])
                print_notice(
                    tr(
                        "{flag} is given {times} times. The last counts: {last}.",
                        flag=option.opts[0],
                        times=times,
                        last=last,
                    )
                )
        return super().parse_args(ctx, args)


for group in (app, box.app, commands.policies_app):
    for registered in group.registered_commands:
        registered.cls = _Command


def _print_version(asked: bool) -> None:
    if asked:
        print(f"nwsim {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Simulate the board game Nachtwacht - Monsterstrijd and analyse its balance.

    \b
    Examples:
      nwsim app
      nwsim run
      nwsim run --players 2 --games 100000
      nwsim compare casual skilled
      nwsim balance --target 70%
      nwsim run --help
    """


@contextmanager
def _output_written() -> Iterator[None]:
    """Standard output may be a file on a full disk. The rest must not fail again at exit."""
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except OSError as error:
        if error.errno not in (*NO_ROOM, errno.EPIPE):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno == errno.EPIPE:
            sys.exit(EXIT_FAILED)
        raise RunError(tr("cannot write the output: {reason}.", reason=reason_for(error))) from None


def whole_command() -> Any:
    return with_languages(typer.main.get_command(app))


def _command_for(arguments: Sequence[str]) -> Any:
    """With just the analysis that is asked for, since making all commands delays the start."""
    asked = copy(app)
    if named := [each for each in app.registered_commands if [each.name] == arguments[:1]]:
        asked.registered_commands, asked.registered_groups = named, []
    return with_languages(typer.main.get_command(asked))


def run_command() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="replace")
    with ExitStack() as stack:
        try:
            stack.enter_context(language_asked_for(sys.argv[1:]))
            with notices_to(print_notice), _output_written():
                _command_for(sys.argv[1:])(prog_name="nwsim")
        except (InputError, PolicyError, RunError) as error:
            print_error(str(error))
            sys.exit(EXIT_BAD_INPUT if isinstance(error, InputError) else EXIT_FAILED)
