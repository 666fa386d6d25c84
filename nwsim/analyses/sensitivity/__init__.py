"""What is one more or one fewer of each piece worth, and the other side of each reading?"""

from typing import Unpack

from nwsim.errors import InputError, Option
from nwsim.language import tr
from nwsim.studies.requests import Field, Options, Request


class SensitivityRequest(Request):
    """What one more or one fewer of each card, token and life is worth, and each reading.

    Examples:
      nwsim sensitivity --players 3 --chart tornado.png
      nwsim sensitivity --assumed
    """

    COMMAND = FUNCTION = "sensitivity"
    FIELDS = {
        "assumed": Field("", "Instead, draw plausible boxes around the guessed values."),
        "boxes": Field("N", "How many boxes {assumed} draws. By default 100."),
    }

    def __init__(
        self, *, assumed: bool = False, boxes: int | str | None = None, **options: Unpack[Options]
    ) -> None:
        """The worth of one more and one fewer of each piece. See `sensitivities` in the results.

        Args:
            assumed: Instead, draw plausible boxes around the guessed values. See `conclusions` and
                `components` in the results. The policies are then `skilled` and `casual` by
                default.
            boxes: How many to draw. By default 100.
        """
        if boxes is not None and not assumed:
            raise InputError(
                tr("{boxes} goes with {assumed}.", boxes=Option("boxes"), assumed=Option("assumed"))
            )
        super().__init__(options, assumed=assumed, boxes=boxes)
        self.boxes = boxes
        if assumed:
            self.analysis = "assumed"
            self.options["policy"] = self.options.get("policy") or ["skilled", "casual"]


REQUEST = SensitivityRequest
