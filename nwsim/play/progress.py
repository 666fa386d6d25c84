"""What a run tells whoever is waiting for it."""


class Progress:
    """This one tells nobody; `views.progress` has one for terminals."""

    def notice(self, text: str) -> None:
        """Something that the user should know, though the run goes on."""

    def compiling(self) -> None:
        """Something is not in the cache yet, so there will be a wait."""

    def expect(self, games: int) -> None:
        """This many more games are to be played."""

    def advance(self, games: int) -> None:
        """This many more games have been played."""
