"""second_edition.md: house rules that cure the stalling, and the games that check them."""

import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from pages import SEE_ASSUMPTIONS, Record, rate, table

import nwsim
from nwsim.box.components import HEROES
from nwsim.box.contents import standard_box
from nwsim.box.variants import variant_for
from nwsim.views.house_rules import house_rules, in_full

VARIANT = Path(__file__).parents[1] / "results" / "second_edition.toml"
GAMES, TUNING_GAMES = 10_000, 600_000
FAMILY, TUNED = "casual", "skilled, tuned to it"
FAMILY_WINS, MOST_MINUTES, MOST_QUIET, MOST_GAP = (0.55, 0.7), 50, 12, 0.05


def second_edition() -> dict[str, list[Record]]:
    """The rows of each box, with two and with three players."""

    def rows(policies: list[str], variant: str | None = None) -> list[Record]:
        played = nwsim.simulate(policy=policies, variant=variant, games=GAMES, details=True)
        # A variant is played beside the plain box, whose rows are not wanted then.
        found = played.as_json()["results"]
        return [row for row in found if not variant or row["variant"] != "standard"]

    with tempfile.TemporaryDirectory() as folder:
        tuned = str(Path(folder, "tuned.json"))
        nwsim.tune("skilled", variant=str(VARIANT), budget=TUNING_GAMES, games=100, save=tuned)
        last = [row | {"policy": TUNED} for row in rows([tuned], str(VARIANT))]
    teams = [FAMILY, "skilled", "expert"]
    return {"standard": rows(teams[:2]), "second edition": [*rows(teams, str(VARIANT)), *last]}


def _median(row: Record, measure: str) -> float:
    return float(row["experience"][measure]["median"])


def aims(rows: list[Record]) -> Iterator[tuple[str, bool]]:
    """Each aim, and whether these rows meet it."""
    family = [row["win_rate"] for row in rows if row["policy"] == FAMILY]
    strong = [row for row in rows if row["policy"] != FAMILY]
    least, most = FAMILY_WINS
    yield f"a family wins {least:.0%} to {most:.0%}", least <= min(family) and max(family) <= most
    yield "strong play wins more", min(row["win_rate"] for row in strong) > max(family)
    longest, quietest = (
        max(_median(r, name) for r in strong) for name in ("minutes", "quiet_spell")
    )
    yield f"its median game takes under {MOST_MINUTES} minutes", longest < MOST_MINUTES
    yield f"its median quiet spell is at most {MOST_QUIET} turns", quietest <= MOST_QUIET
    gaps = (a["win_rate"] - b["win_rate"] for a in rows for b in rows if a["policy"] == b["policy"])
    yield f"two and three players are within {100 * MOST_GAP:g} points", max(gaps) <= MOST_GAP


def second_edition_page(data: Mapping[str, Record]) -> str:
    boxes, own = data["second_edition"], standard_box()
    rows = boxes["second edition"]
    played = variant_for(VARIANT).applied(own, HEROES)
    verdicts = "".join(f"- {'Met' if met else '**Not met**'}: {aim}.\n" for aim, met in aims(rows))
    lines = [
        (
            *(name, row["policy"], row["players"], rate(row)),
            *(f"{_median(row, measure):.0f}" for measure in ("minutes", "quiet_spell")),
        )
        for name, own_rows in boxes.items()
        for row in sorted(
            own_rows, key=lambda r: [FAMILY, "skilled", TUNED, "expert"].index(r["policy"])
        )
    ]
    headings = "box", "team", "players", "win rate", "minutes", "quiet spell"
    return f"""\
# A second edition

{SEE_ASSUMPTIONS}
On the standard box a strong team paces safe roads until the right cards come. These house rules
bring the cards sooner, so there is less to wait for, and less time to wait.
[The variant file](second_edition.toml) plays them.

> {in_full(house_rules(played.values, own.values))}

{verdicts}
{table(headings, lines)}
Each row has {GAMES:,} games. The family is `{FAMILY}`, and the tuned team was fitted on about
{TUNING_GAMES:,} other games. The minutes rest on an assumed pace. They and the
[quiet spell](../docs/people.md#what-a-game-is-like) are medians.
"""
