"""advice.md: what `expert` does, as tips for the table."""

from collections.abc import Mapping

from measurements import WATCHED_GAMES
from pages import SEE_ASSUMPTIONS, WORSE, Record, change, table

PILES = (30, 20, 10, 5, 2)


def advice_page(data: Mapping[str, Record]) -> str:
    habits, shares, left = data["habits"], data["tendencies"]["shares"], data["tendencies"]["left"]
    costs = {
        pair["policy"].rpartition(":")[2].removesuffix("=1"): pair for pair in habits["differences"]
    }

    def share(name: str) -> str:
        return f"{shares[name]:.0%}"

    def tips(*rows: tuple[str, str, str]) -> str:
        lines = []
        for tip, instead, habit in sorted(rows, key=lambda row: costs[row[2]]["difference"]):
            cost = costs[habit]
            worth = {"difference": -cost["difference"]}
            worth |= {"ci_low": -cost["ci_high"], "ci_high": -cost["ci_low"]}
            doubt = "" if cost["verdict"] == WORSE else "; no gain shown"
            lines.append((tip, instead, change(worth) + doubt))
        return table(("tip", "instead of", "points of win rate gained"), lines)

    healing = tips(
        ("Down to the team's last life, heal before you roll: a skull allows no rescue.", "waiting for a miss", "risks_the_last_life"),
        ("Be ready to spend a bandage on a dead hero as its turn begins.", "reviving only with a bandage that would be discarded", "never_revives"),
        ("Keep bandages in hand until one is needed, or would be discarded.", "healing at the first chance", "heals_at_once"),
        ("A dead hero can stay dead for a while: it draws cards, and skulls cannot hurt it.", "reviving at once", "revives_at_once"),
    )  # fmt: skip
    keeping = tips(
        ("Save a power card for a miss, where it also saves a life.", "playing every matching card after a hit", "spends_after_a_hit"),
        ("Keep the nightwatch card for the hardest monster, late in the game.", "playing it at the first miss that no other card covers", "spends_nightwatch_at_once"),
        ("Choose your discards: crossroad cards, and powers that no monster needs.", "discarding at random, bandages included", "discards_at_random"),
        ("Let a crossroad card go before a power card.", "giving up any power card to keep it", "keeps_crossroads"),
    )  # fmt: skip
    hurrying = tips(
        ("Walk away from a fight that you would likely miss, until someone holds a card for it.", "fighting on whenever the dice can hit", "never_leaves"),
        ("With ten cards or fewer in the pile, also take fights that no card covers.", "still passing those by", "never_hurries"),
        ("Jump with Vega near the end of the pile, or when the card would be discarded.", "never jumping in your own turn", "never_jumps"),
        ("With ten cards or fewer in the pile, think of skipping a dead hero's roll.", "always rolling", "dead_always_roll"),
    )  # fmt: skip
    pace = table(
        ("cards in the pile", *map(str, PILES)),
        [("locations still to clear", *(f"{left[str(pile)]:g}" for pile in PILES))],
    )
    return f"""\
# Advice for the table

{SEE_ASSUMPTIONS}
A tip's worth is what `expert` loses when it is [made to do otherwise](../policies/habits.py) without
foreseeing that, which may overstate the larger ones: three heroes, {habits["results"][0]["games"]:,} games each, with 95% intervals that hold together. The worths do not add
up, and a table that plays less well may gain more or less. The shares are from {WATCHED_GAMES} of its games.

## When to heal

`expert` plays {share("bandage: spare")} of its bandages from a hand that is over the limit, and {share("bandage: needed")} on a dead hero or
for the team's last life.

{healing}
## What to keep

It plays {share("power card: after a miss")} of its power cards right after a miss. Of its nightwatch plays, {share("nightwatch moment: late")} come when the pile
has ten cards or fewer. Of its discards {share("discard: crossroad")} are crossroad cards, {share("discard: power")} power cards and {share("discard: vega")} Vega.

{keeping}
## When to hurry

Early on, {share("early throw at a last token: covered")} of its throws at a monster's last token have a matching card in someone's hand. With
ten cards or fewer in the pile, that falls to {share("late throw at a last token: covered")}.

{hurrying}
It uses nearly the whole pile. This is its median pace in the games that it wins:

{pace}"""
