"""The list of built-in variants."""

from nwsim.box.layers import Shift
from nwsim.box.variants import builtin_changes
from nwsim.errors import Option
from nwsim.views.sheet import Footnote, Sheet


def variants_json() -> dict[str, object]:
    return {
        "variants": [
            {
                "name": name,
                "description": change.description,
                "players": list(change.players),
                "set": {key: _written(value) for key, value in change.layer.changes},
            }
            for name, change in builtin_changes().items()
        ]
    }


def _written(value: object) -> object:
    return f"{'+-'[value.by < 0]}={abs(value.by)}" if isinstance(value, Shift) else value


def variants_sheet() -> Sheet:
    variant = Option("variant")
    width = max(map(len, builtin_changes()))
    return [
        *(f"{name:<{width}}  {change.description}" for name, change in builtin_changes().items()),
        "",
        Footnote(f"Play one with {variant} NAME, or combine them, as in {variant} easy+may_wait."),
    ]
