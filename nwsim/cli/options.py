"""Flags, from the fields that declare them.

Values come in as text, so that a command and its Python twin read and refuse them alike.
"""

import inspect
from collections.abc import Callable, Mapping
from inspect import Parameter
from typing import Annotated, Any

import typer

from nwsim.errors import as_flag
from nwsim.studies.requests import Field, Request

Command = Callable[..., None]


def option(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=help, show_default=False)


Json = Annotated[bool, typer.Option("--json", help="Print only JSON.")]


def taking(fields: Mapping[str, Field]) -> Callable[[Command], Command]:
    """Gives a command a flag for each field, ahead of its own. It gets them as `**keywords`."""

    def extend(command: Command) -> Command:
        own = inspect.signature(command).parameters.values()
        parameters = [
            *(_parameter(name, field) for name, field in fields.items() if field.in_shell),
            *(p.replace(kind=p.KEYWORD_ONLY) for p in own if p.kind != p.VAR_KEYWORD),
        ]
        vars(command)["__signature__"] = inspect.Signature(parameters)
        command.__annotations__ = {each.name: each.annotation for each in parameters}
        return command

    return extend


def take_as_typed(parameter: Any) -> None:
    """Typer would load pydantic to check that text is text, which is a sixth of the start."""

    def process(context: Any, value: Any) -> Any:
        is_given = isinstance(value, str | bool) or (isinstance(value, list | tuple) and value)
        if not is_given and (value is not None or parameter.required):
            return type(parameter).process_value(parameter, context, value)  # it is missing
        return parameter.callback(context, parameter, value) if parameter.callback else value

    parameter.process_value = process


def shared(*names: str) -> dict[str, Field]:
    return {name: Request.FIELDS[name] for name in names}


def _parameter(name: str, field: Field) -> Parameter:
    help = field.help_with(as_flag)
    value: Any = list[str] | None if field.many else str | None
    default: object = None
    if field.is_argument:
        how = typer.Argument(metavar=field.metavar, help=help, show_default=False)
        default = None if field.many else Parameter.empty
    elif field.metavar:
        how = option(as_flag(name), field.metavar, help)
    else:
        how, value, default = typer.Option(as_flag(name), help=help), bool, False
    annotation = Annotated[value, how]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
