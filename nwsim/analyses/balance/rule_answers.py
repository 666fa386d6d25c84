"""What the answers of `balance` and `levels` share: their house rules, and what is out of reach."""

import math
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence

from nwsim.analyses.answers import Answer
from nwsim.analyses.balance.goals import LIMITS
from nwsim.box.abilities import ABILITIES
from nwsim.box.contents import STANDARD, Box, lay_over, standard_box
from nwsim.box.layers import settings_layer
from nwsim.box.schema import own_table, split_party
from nwsim.box.variants import Values, differences
from nwsim.errors import as_flag
from nwsim.language import counted, listing, tr
from nwsim.studies.summary import Experience, RowFigures, to_json
from nwsim.views.abilities import additions_in
from nwsim.views.experience import pace_notes
from nwsim.views.house_rules import HouseRule, house_rules, in_common, phrases
from nwsim.views.sheet import Sheet
from nwsim.views.wording import hero_text, in_words, sentence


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
    """A box has none of a card that it does not list, and no value for a place or an ability."""

    def before(key: str) -> object:
        lacks_ability = key.startswith(ABILITIES) and own_table(key) not in own.own_tables
        return own.values.get(key, None if lacks_ability or key.startswith("board.") else 0)

    return {key: before(split_party(key)[1]) for key in settings}


def by_party(games: Mapping[tuple[str, ...], list[HouseRule]]) -> dict[str, list[HouseRule]]:
    """The rules of these heroes, by whom they are for. Those for all have an empty name."""
    shared, sizes = in_common(list(games.values())), [*map(len, games)]
    found = {"": shared}
    for heroes, rules in games.items():
        name = tr("{count} players", count=in_words(len(heroes)))
        name = name if sizes.count(len(heroes)) == 1 else listing(map(hero_text, heroes))
        found[name] = [rule for rule in rules if rule not in shared]
    return {name: rules for name, rules in found.items() if rules}


def parties_text(parties: Mapping[str, list[HouseRule]]) -> str:
    """Without the explanations."""
    parts = (
        tr("With {party}: {rules}", party=party, rules=phrases(rules)) if party else phrases(rules)
        for party, rules in (parties or {"": []}).items()
    )
    return " ".join(map(sentence, parts))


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
    return {name: math.ceil(max(map(figure, felt))) for name, figure in LIMITS.items()}


def limits_text(limits: Mapping[str, float]) -> str:
    def bounded(name: str, limit: float) -> str:
        if name == "max_minutes":
            return tr("half of all games, won or lost, are over within {n:g} minutes", n=limit)
        turns = counted(int(limit), "turn", "turns")
        if name == "max_quiet":
            return tr("half of all games never go more than {turns} without a fight", turns=turns)
        return tr(
            "in 9 games of 10 nobody lies dead for more than {turns} of their own in a row",
            turns=turns,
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
