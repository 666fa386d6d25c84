"""The page to keep in the box: the levels in words for a child, with pictures."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from nwsim.analyses.levels.answer import NAMES, Level, Levels
from nwsim.box.components import HEROES, PACE
from nwsim.language import alternatives, listing, msg, nouns, plural, tr
from nwsim.views.house_rules import in_words, phrases, spelt
from nwsim.views.pages import render
from nwsim.views.wording import sentence

ROOMY_LINES = 7  # of rules, down the page
_PICTURES = {
    "monsters.cards": "monster",
    "monsters.tokens_each": "token",
    "monsters.blanks": "blank",
    "monsters.blanks_per_absent_hero": "blank",
    "rules.draw_on": "die",
    "rules.step_die": "die",
    "rules.revive_after": "revive",
    "rules.lives": "life",
    "rules.max_lives": "life",
}
Heroes = tuple[str, ...]


class Rule(NamedTuple):
    text: str
    picture: str
    times: int = 1  # that the picture is shown
    crossed_out: bool = False


class Cell(NamedTuple):
    rules: list[Rule]
    tenths_won: int
    minutes: int


def sheet_page(answer: Levels) -> str:
    shared = rules_for(answer.shared(), answer.levels[0].was)
    parties = parties_of(answer)
    lines = len(shared) / 2 + sum(max(len(c.rules) for c in cells) for cells in parties.values())
    return render(
        "sheet.html",
        shared=shared,
        names=[tr(name).capitalize() for name in NAMES],
        parties=parties,
        scale=round(min(1.0, (ROOMY_LINES / (lines + len(parties))) ** 0.6), 2),
        caveat=caveat(answer),
    )


def parties_of(answer: Levels) -> dict[str, list[Cell]]:
    """One player plays all three heroes, so those levels are the ones for three."""
    has_seats = any(f"{hero}=" in row.policy for row in answer.rows for hero in HEROES)
    by_heroes: dict[Heroes, dict[str, Level]] = {}
    counts: dict[Heroes, set[int]] = {}
    for level in answer.levels:
        heroes = tuple(level.results[0].heroes)
        by_heroes.setdefault(heroes, {})[level.name] = level
        counts.setdefault(heroes, set()).add(level.players)
    return {
        _party(sorted(counts[heroes]), heroes if has_seats else ()): [
            _cell(answer, level) for level in levels.values()
        ]
        for heroes, levels in sorted(by_heroes.items(), key=lambda each: len(each[0]))
    }


def _party(counts: list[int], seated: Heroes) -> str:
    """Where the seats play differently, it matters which two of them play."""
    players = f"{alternatives(map(str, counts))} {plural(counts[-1], 'player', 'players')}"
    return f"{players}: {listing(map(str.title, seated))}" if len(seated) == 2 else players


def _cell(answer: Levels, level: Level) -> Cell:
    rate = level.results[0].win_rate
    minutes = max(5 * round(level.experience.minutes.median / 5), 5)
    return Cell(rules_for(answer.own(level), level.was), round(10 * rate), minutes)


def caveat(answer: Levels) -> str:
    guesses = [tr("how well you play")]
    if any(row.pace and row.pace.assumed for row in answer.rows):
        guesses.append(tr("how fast"))
    if answer.open_readings:
        guesses.append(tr("how you read some rules"))
    tables = {key.partition(".")[0] for key in answer.assumed}
    for found, guess in (
        (tables & {"board"}, msg("the board")),
        (tables & {"heroes", "rules"}, msg("the dice")),
        (tables & {"cards", "tokens", "monsters"}, msg("the cards")),
    ):
        guesses += [tr(guess)] if found else []
    text = tr("Worked out by a computer. Assumed: {guesses}.", guesses=listing(guesses))
    return f"{text} {tr('Not every wish could be met.')}" if answer.failures() else text


def rules_for(new: Mapping[str, Any], old: Mapping[str, Any]) -> list[Rule]:
    kept = {key: value for key, value in new.items() if key not in PACE}
    return [_rule(key, phrase, kept, old) for key, phrase in phrases(kept, old)]


def _rule(key: str, phrase: str, new: Mapping[str, Any], old: Mapping[str, Any]) -> Rule:
    table, _, name = key.partition(".")
    value, picture = new[key], _PICTURES.get(key, "hand")
    if table in ("cards", "tokens"):
        return Rule(sentence(phrase), name, abs(value - old[key]), value < old[key])
    if key == "monsters.cards" and value + new.get("monsters.blanks", -1) == old[key] + old.get(
        "monsters.blanks", 0
    ):
        fewer = old[key] - value
        text = plural(
            fewer,
            "Pick {monsters} before you start. When it turns up, it runs away: no fight!",
            "Pick {monsters} before you start. When they turn up, they run away: no fight!",
        ).format(monsters=spelt(fewer, nouns("monster", "monsters")))
        return Rule(text, picture, fewer, True)
    if key == "monsters.blanks" and value > old[key]:
        blanks = spelt(value - old[key], nouns("blank monster card", "blank monster cards"))
        text = tr("Shuffle {blanks} in with the monsters.", blanks=blanks)
        return Rule(text, picture, value - old[key])
    if key == "monsters.blanks_per_absent_hero":
        blanks = spelt(value, nouns("blank monster card", "blank monster cards"))
        text = tr("Shuffle in {blanks}, not {usual}.", blanks=blanks, usual=in_words(old[key]))
        text = text if value else tr("Shuffle in no blank monster cards.")
        return Rule(text, picture, value or old[key], not value)
    if key == "rules.revive_after" and value:
        turns = spelt(value, nouns("turn of your own", "turns of your own"))
        return Rule(
            tr("No lives left? After {turns}, you get one life back.", turns=turns), picture
        )
    if key == "rules.duds" and value:
        return Rule(sentence(phrase), value[0], 1, True)
    if key in (
        "rules.step_die",
        *(f"heroes.{hero}.{k}" for hero in HEROES for k in ("dice", "power")),
    ):
        return Rule(tr("Play with the other dice that you chose."), "die")
    if name.endswith("extra_lives"):
        picture = "life"
    is_count = type(value) is int and picture in ("token", "life")
    return Rule(sentence(phrase), picture, max(value, 1) if is_count else 1)
