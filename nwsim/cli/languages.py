"""`--lang`, which every command takes, and the help and usage errors in that language."""

import argparse
import inspect
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from nwsim.errors import InputError, unknown
from nwsim.language import ENGLISH, LANGUAGES, VARIABLE, language, language_in, msg, tr
from nwsim.quantities import read_language

# Typer has no catalogue of its own.
_HEADINGS = (msg("Usage:"), msg("Options:"), msg("Arguments:"), msg("Commands:"), msg("[required]"))
_USAGE_ERRORS = {
    r"No such option:? '?([^\s']+)": msg("there is no option {name}."),
    r"No such command '(.*?)'": msg("there is no command {name}."),
    r"Missing (?:argument|option) '(.*?)'": msg("{name} is missing."),
    r"Missing (command)": msg("the command is missing."),
    r"Option '(.*?)' requires": msg("{name} needs a value."),
    r"Option '(.*?)' does not take": msg("{name} takes no value."),
    r"Got unexpected extra argument\S* \((.*)\)": msg("this command does not take {name}."),
}
_UsageError: Any = typer.BadParameter.__base__  # newer Typers have it in a private module


@contextmanager
def language_asked_for(arguments: Sequence[str]) -> Iterator[None]:
    """It is read ahead of the other options, whose errors must be in it."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--lang", nargs="?")
    given, usual = parser.parse_known_args(arguments)[0].lang, os.environ.get(VARIABLE, "")
    if given is None and usual and not language_in(usual):
        raise InputError(unknown(msg("language"), usual, LANGUAGES), VARIABLE)
    os.environ[VARIABLE] = read_language(given) or usual  # so threads and workers hear of it too
    try:
        yield
    finally:
        os.environ[VARIABLE] = usual


def with_languages(command: Any) -> Any:
    """Gives a command, and all below it, the option and its help in the language at hand."""
    command.params.append(_option())
    if language() != ENGLISH:
        command.help = "\n\n".join(map(_translated, paragraphs(command)))
        for each in command.params:
            each.help = tr(each.help)
    for inner in getattr(command, "commands", {}).values():
        with_languages(inner)
    return command


def _option() -> Any:
    """Typer makes options only for commands, so this is taken from one."""
    help = msg("The language: en or nl. By default that of NWSIM_LANG, or else English.")
    option = typer.Option(
        "--lang", metavar="en|nl", help=help, expose_value=False, show_default=False
    )
    lender = typer.Typer(add_completion=False, rich_markup_mode=None)

    @lender.command()
    def command(lang: Annotated[str, option] = "") -> None: ...

    return typer.main.get_command(lender).params[0]


def paragraphs(command: Any) -> list[str]:
    """Those of prose are each on one line, and the examples stay as they are."""
    parts = inspect.cleandoc(command.help).split("\n\n")
    return [part if part.startswith("\b") else " ".join(part.split()) for part in parts]


def _translated(paragraph: str) -> str:
    if paragraph.startswith("\b"):
        return re.sub("Examples?:", tr("Examples:"), paragraph, count=1)
    return tr(paragraph)


def translated_help(text: str) -> str:
    for english in (*_HEADINGS, msg("Show this message and exit.")):
        text = text.replace(english, tr(english))
    return text


@contextmanager
def usage_errors_translated(context: Any) -> Iterator[None]:
    try:
        yield
    except _UsageError as error:
        for pattern, message in _USAGE_ERRORS.items():
            if language() != ENGLISH and (found := re.match(pattern, error.format_message())):
                hint = tr("For help: {command} --help", command=context.command_path)
                raise InputError(f"{tr(message, name=found[1])} {hint}") from None
        raise
