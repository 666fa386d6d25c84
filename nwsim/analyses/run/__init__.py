"""How often does a team win?"""

from typing import Unpack

from nwsim.studies.requests import Field, Options, Rate, Request


class RunRequest(Request):
    """Play games and print the win rate.

    Examples:
      nwsim run --players 2 --games 100000
      nwsim run --policy casual --variant easy --out study
      nwsim run --players 3 --policy family:skill=0.3 --seat keelin=skilled
      nwsim run --heroes all --precision 0.5%
      nwsim run --set cards.skull-=2 --set rules.hand_limit=5
      nwsim run --box my_box.toml --json
    """

    COMMAND, FUNCTION = "run", "simulate"
    FIELDS = {
        "precision": Field(
            "WIDTH",
            "In place of {games}: play until the 95% interval is at most this wide from end to "
            "end, as in 0.2%.",
        )
    }

    def __init__(self, *, precision: Rate = None, **options: Unpack[Options]) -> None:
        """Plays games, as `nwsim run` does, and returns their figures.

        Args:
            precision: In place of `games`: play until the 95% interval is at most this wide.

        Options, which every function that plays takes:
            players: A player count or a list of them. By default 2 and 3.
            heroes: Who plays, in turn order, or "all" for every pair.
            games: How many games each row plays. By default a few seconds' worth.
            seed: Fixes every game. By default 0.
            jobs: How many cores to use. By default all.
            scheduler: The address of a Dask scheduler, whose workers then play in place of `jobs`.
            policy: A team such as "casual" or "nearest/never/selfish", a plug-in file, a function,
                what `nwsim.team` returns, or a list of those.
            seat: Heroes who play otherwise than `policy`, as in `{"keelin": "skilled"}`.
            box: A box file, laid over the standard box, or a list of them.
            variant: A built-in variant or a file, or a list. Each gets rows after the plain box's.
            set: Box values by dotted key, such as `{"cards.skull": 2, "cards.vega": "+=1"}`.
            start: A `Position` or its file, at which every game begins.
            out: A folder in which to store the study. The same call goes on from what it holds.
            details: Also gather what lies beyond the win rate. `out` always does.
            lang: The language of tables, charts and errors: "en" or "nl".
            keep_games: False keeps only the summary, in constant memory.

        Raises:
            InputError: An option or the box is not valid. Nothing has been played.
            PolicyError: A policy raised an exception or chose an illegal action.
            RuntimeError: The disk is full, or a worker process or the scheduler was lost.
        """
        super().__init__(options, precision=precision)
        self.precision = precision


REQUEST = RunRequest
