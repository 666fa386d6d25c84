"""advice.md: what `expert` does, as tips for the table."""

from collections.abc import Mapping

from measurements import WATCHED_GAMES
from pages import caveat, change, table

from nwsim.analysis.differences import WORSE
from nwsim.views.labels import Record

PILES = (30, 20, 10, 5, 2)


def advice_page(data: Mapping[str, Record]) -> str:
    habits, shares, left = data["habits"], data["ways"]["shares"], data["ways"]["left"]
    costs = {
        pair["policy"].rpartition(":")[2].removesuffix("=1"): pair for pair in habits["differences"]
    }

    def share(name: str) -> str:
        return f"{shares[name]:.0%}"

    def tips(*rows: tuple[str, str, str]) -> str:
        lines = []
        for tip, instead, habit in rows:
            doubt = "" if costs[habit]["verdict"] == WORSE else "; no cost shown"
            lines.append((tip, instead, change(costs[habit]) + doubt))
        return table(("tip", "doing this instead", "points of win rate"), lines)

    healing = tips(
        ("Keep bandages in hand until one is needed, or would be discarded.", "healing at the first chance", "heals_at_once"),
        ("A dead hero can stay dead for a while: it draws cards, and skulls cannot hurt it.", "reviving at once", "revives_at_once"),
    )  # fmt: skip
    keeping = tips(
        ("Throw first, and save a power card for a miss, where it also saves a life.", "playing every matching card after a hit", "spends_after_a_hit"),
        ("Keep the nightwatch card for the hardest monster, late in the game.", "playing it at the first miss that no other card covers", "spends_nightwatch_at_once"),
        ("Discard crossroad cards, and powers that no monster needs. Never a bandage.", "discarding at random", "discards_at_random"),
    )  # fmt: skip
    hurrying = tips(
        ("Walk away from a monster until you hold a card for it.", "fighting on whenever the dice can hit", "never_leaves"),
        ("With ten cards or fewer in the pile, also take fights that no card covers.", "still passing those by", "never_hurries"),
        ("Spend Vega to save rolls.", "never jumping in your own turn", "never_jumps"),
        ("When the pile is thin, let a dead hero skip its roll.", "always rolling", "dead_always_roll"),
    )  # fmt: skip
    pace = table(
        ("cards in the pile", *map(str, PILES)),
        [("locations still to clear", *(f"{left[str(pile)]:g}" for pile in PILES))],
    )
    return f"""\
# Advice for the table

{caveat(habits)}
A tip's worth is what `expert` loses when it is [made to do otherwise](../experiments/habits.py) without
foreseeing that, which may overstate the larger ones: three heroes, {habits["results"][0]["games"]:,} games each, with 95% intervals that hold together. The worths do not add
up, and a table that plays less well may gain more or less. The shares are from {WATCHED_GAMES} of its games.
`python results/rewrite.py` writes this page.

## When to heal

`expert` plays {share("bandage: spare")} of its bandages from a hand that is over the limit, and {share("bandage: needed")} on a dead hero or
for the team's last life.

{healing}
## What to keep

It plays {share("power card: after a miss")} of its power cards right after a miss, and the nightwatch card {share("nightwatch moment: late")} of the time with ten
cards or fewer in the pile. Of its discards {share("discard: crossroad")} are crossroad cards, {share("discard: power")} power cards and {share("discard: vega")} Vega.

{keeping}
## When to hurry

Early on, {share("early throw at a last token: covered")} of its throws at a monster's last token have a matching card in someone's hand. With
ten cards or fewer in the pile, that falls to {share("late throw at a last token: covered")}.

{hurrying}
It uses nearly the whole pile. This is its median pace in the games that it wins:

{pace}"""
