"""What a run tells whoever is waiting for it."""


class Progress:
    """This one tells nobody; `views.progress` has one for terminals."""

    def expect(self, games: int) -> None:
        """This many more games are to be played."""

    def advance(self, games: int) -> None:
        """This many more games have been played."""
