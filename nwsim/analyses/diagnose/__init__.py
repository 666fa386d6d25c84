"""What is this box like, and why?"""

from typing import Unpack

from nwsim.studies.requests import Field, Options, PathLike, Request


class DiagnoseRequest(Request):
    """Write a designer's page on a box: what kills, what helps, tension, luck and stalling.

    With several boxes or variants, it sets them side by side.

    Examples:
      nwsim diagnose
      nwsim diagnose --players 3 --policy casual --variant easy --html easy.html
    """

    COMMAND = FUNCTION = "diagnose"
    FIELDS = {"html": Field("FILE", "The page to write. By default diagnosis.html.")}
    WITHOUT = ("start",)

    def __init__(self, *, html: PathLike | None = None, **options: Unpack[Options]) -> None:
        """Diagnoses a box. See `worths` and `diagnoses` in the results, and `plot()`.

        Args:
            html: A file for the findings and their charts as a page.
        """
        super().__init__(options)
        self.html = html


REQUEST = DiagnoseRequest
