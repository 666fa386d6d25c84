"""advice.md: the guide for the standard box."""

from collections.abc import Mapping

from measurements import GUIDED_PLAYERS
from pages import SEE_ASSUMPTIONS, Record, rate, table

from nwsim.views.tips import TIP_WORDS


def advice_page(data: Mapping[str, Record]) -> str:
    guides = {players: data[f"guide_{players}"] for players in GUIDED_PLAYERS}
    names = dict.fromkeys(tip["name"] for guide in guides.values() for tip in guide["tips"])
    tips = "".join(f"- **{TIP_WORDS[n].title}.** {TIP_WORDS[n].text}\n" for n in names)
    tables = "\n".join(_figures(players, guide) for players, guide in guides.items())
    return f"""\
# Advice for the table

{SEE_ASSUMPTIONS}
[`nwsim guide`](../docs/people.md#tips-for-the-table) finds these tips for `casual`. Run it for your own box and table.

{tips}
Each row has the tips above it too, and {guides[3]["results"][0]["games"]:,} games.

{tables}"""


def _figures(players: int, guide: Record) -> str:
    titles = ["no tips", *(TIP_WORDS[tip["name"]].title for tip in guide["tips"])]
    rows = [
        (title, rate(row), f"{row['experience']['minutes']['median']:.0f}")
        for title, row in zip(titles, guide["results"], strict=True)
    ]
    return table((f"{players} players", "win rate", "median minutes"), rows)
