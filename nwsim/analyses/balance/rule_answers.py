"""What the answers of `balance` and `levels` share: their house rules, and what is out of reach."""

import math
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence

from nwsim.analyses.answers import Answer
from nwsim.box.contents import STANDARD, Box, lay_over, standard_box
from nwsim.box.layers import settings_layer
from nwsim.box.schema import split_party
from nwsim.box.variants import Values, differences
from nwsim.errors import as_flag
from nwsim.language import counted, tr
from nwsim.studies.summary import Experience, RowFigures, to_json
from nwsim.views.abilities import additions_in
from nwsim.views.experience import pace_notes
from nwsim.views.house_rules import HouseRule, house_rules
from nwsim.views.sheet import Sheet


class OnOwnBox(Answer, kw_only=True):
    # How the owner's box differs from the standard one. Every `set` is laid over that box.
    own_box: Values | None = None

    def rules_of(self, settings: Values, heroes: Sequence[str]) -> list[HouseRule]:
        assert self.own_box is not None
        own = _standard_with(self.own_box)
        played = lay_over(own, settings_layer(settings).for_heroes(len(heroes)))
        return house_rules(played.values, own.values, heroes)

    def own_additions(self) -> list[tuple[str, str]]:
        """The abilities, monsters and heroes that the owner's box has by itself."""
        return additions_in([self.own_box or {}])

    def experience_notes(self) -> Sheet:
        paces = [row.pace for row in self.rows if row.experience]
        return super().experience_notes() if self.details else pace_notes(paces)


class RuleAnswer(OnOwnBox):
    def mend(self, boxes_played: Callable[[], Sequence[Values]]) -> None:
        """An older answer lacks `own_box`, and its `set` may lack what a variant changed."""
        if self.own_box is not None:
            return
        standard, first = standard_box(), self.rows[0]
        played = [_standard_with(differences(each, standard.values)) for each in boxes_played()]
        if self.box == STANDARD and as_flag("box") not in (first.arguments or ""):
            own = standard
        else:
            own = self._own_box_behind(played[0])
        self.own_box = own_values(own)
        self._set_anew(played, own)

    @abstractmethod
    def _own_box_behind(self, first: Box) -> Box:
        """As far as an older answer tells, given the box of its first row."""

    @abstractmethod
    def _set_anew(self, played: Sequence[Box], own: Box) -> None:
        """Given the box of each row."""


def _standard_with(settings: Values) -> Box:
    return lay_over(standard_box(), settings_layer(settings))


def own_values(box: Box) -> Values:
    return to_json(differences(box.values, standard_box().values))


def values_before(settings: Values, own: Box) -> Values:
    """A box has none of a card that it does not list, and no value for a place that it lacks."""
    return {
        key: own.values.get(split_party(key)[1], None if key.startswith("board.") else 0)
        for key in settings
    }


def experience_of(row: RowFigures) -> Experience:
    assert row.experience
    return row.experience


def minutes_of_a_win(row: RowFigures) -> float | None:
    """The median. There is none if no game was won."""
    wins = experience_of(row).minutes.wins
    return wins.median if wins else None


def limits_kept(rows: Sequence[RowFigures]) -> dict[str, int]:
    """The tightest limits that all these rows keep to, by their option."""
    felt = [*map(experience_of, rows)]
    return {
        "max_minutes": math.ceil(max(each.minutes.median for each in felt)),
        "max_dead": math.ceil(max(each.dead_spell.p90 for each in felt)),
    }


def limits_text(limits: Mapping[str, float]) -> str:
    def bounded(name: str, limit: float) -> str:
        if name == "max_minutes":
            return tr("half of all games, won or lost, are over within {n:g} minutes", n=limit)
        return tr(
            "in 9 games of 10 nobody lies dead for more than {turns} of their own in a row",
            turns=counted(int(limit), "turn", "turns"),
        )

    return tr(", and ").join(bounded(name, limit) for name, limit in limits.items())


def beyond_reach(broken: Mapping[str, float], rows: Sequence[RowFigures], on_target: bool) -> str:
    """The limits that these rows break, and those that they keep to instead."""
    kept = limits_text({name: limit for name, limit in limits_kept(rows).items() if name in broken})
    failure = tr(
        "no rules were found that give the win rate wanted within this limit: {limits}.",
        limits=limits_text(broken),
    )
    if on_target:
        return f"{failure} {tr('This can be met instead: {limits}.', limits=kept)}"
    return f"{failure} {tr('With the nearest rules, {limits}.', limits=kept)}"
