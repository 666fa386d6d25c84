"""What all pages share. Each needs nothing but itself."""

import base64
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader, StrictUndefined

from nwsim.language import counted, language, tr
from nwsim.views.charts import DOTS_AN_INCH
from nwsim.views.names import box_name
from nwsim.views.sheet import Sheet, as_html, narrowed
from nwsim.views.wording import hero_text, printable

if TYPE_CHECKING:
    from nwsim.views.figure import Chart

MOST_COLUMNS = 11  # what fits across a sheet of A4

_TEMPLATES = Environment(
    loader=PackageLoader("nwsim.views"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=lambda value: printable(value) if type(value) is str else value,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
_TEMPLATES.globals.update(tr=tr, language=language, counted=counted, box_name=box_name)
_TEMPLATES.filters["hero"] = hero_text


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(**values)


def tables_html(sheet: Sheet) -> str:
    return as_html(narrowed(sheet, MOST_COLUMNS))


def embedded(chart: "Chart") -> str:
    """Its SVG in base 64."""
    from nwsim.views.figure import as_image

    return base64.b64encode(as_image(chart, "svg", DOTS_AN_INCH)).decode()
