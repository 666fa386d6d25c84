"""The events of one game, read in order."""


class Foul(Exception):
    """An event that the rules forbid, or one that is due and missing."""

    def __init__(self, index, event, reason):
        super().__init__(f"event {index}: {reason}; found {event}")
        self.index = index
        self.reason = reason


class Transcript:
    def __init__(self, events):
        self.events = events
        self.taken = 0
        self.turn = 0

    def peek(self):
        return self.events[self.taken] if self.taken < len(self.events) else {}

    def next_is(self, *types):
        return self.peek().get("type") in types

    def take(self, kind, **fields):
        """Returns the next event, which must be of this type and have these fields."""
        event = self.peek()
        if event.get("type") != kind:
            raise Foul(self.taken, event, f"{kind} is due")
        self.taken += 1
        self.require(event.get("turn") == self.turn, f"this is turn {self.turn}")
        for name, value in fields.items():
            self.require(event.get(name) == value, f"{name} must be {value}")
        return event

    def require(self, holds, reason):
        """Blames the event last taken."""
        if not holds:
            raise Foul(self.taken - 1, self.events[self.taken - 1], reason)

    def close(self):
        if self.taken < len(self.events):
            raise Foul(self.taken, self.peek(), "the game is over")
