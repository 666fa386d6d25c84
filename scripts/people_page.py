"""people.md: the skill dial, and a diagnosis of the standard box."""

from collections.abc import Mapping

from pages import Record, answer_in, caveat, table

from nwsim.analyses.diagnose.answer import Diagnoses
from nwsim.views.experience import DEAD_SPELL, QUIET_SPELL, TYPICAL, pace_note, spreads_of, typical
from nwsim.views.figure import Chart
from nwsim.views.wording import percent

PICTURED = ("places", "card_worth", "tension")


def people_charts(data: Mapping[str, Record]) -> dict[str, Chart]:
    diagnosis = answer_in(data["diagnosis"])
    return {"dial": answer_in(data["dial"]).draw([])} | {n: diagnosis.draw([], n) for n in PICTURED}


def people_page(data: Mapping[str, Record]) -> str:
    diagnosis = answer_in(data["diagnosis"])
    assert isinstance(diagnosis, Diagnoses)
    parts = [
        "# What a game is like\n",
        caveat(data["dial"]),
        "## What does skill do?\n",
        "`family` is [a model of people](../docs/people.md#the-skill-dial), which has not been checked against a real table.\n",
        _dial_table(data["dial"]),
        "![The win rate by skill](dial.png)\n",
        f"{TYPICAL} {DEAD_SPELL} {QUIET_SPELL} {pace_note(row.pace for row in diagnosis.rows)} "
        f"Each row has {diagnosis.rows[0].games:,} games.\n",
        "The rest of this page comes from `nwsim diagnose --players 3 --policy casual --policy skilled`.\n",
    ]
    for topic in diagnosis.topics():
        parts += [f"## {topic.heading}\n", "".join(f"- {each}\n" for each in topic.findings)]
        if topic.name in PICTURED:
            parts.append(f"![{topic.heading}]({topic.name}.png)\n")
    return "\n".join(parts)


def _dial_table(document: Record) -> str:
    rows = answer_in(document).rows
    pairs = zip(*([row for row in rows if row.players == n] for n in (2, 3)), strict=True)
    lines = [
        (
            f"{three.set['policy.skill']:g}",
            percent(two.win_rate),
            percent(three.win_rate),
            *map(typical, spreads_of(three).values()),
        )
        for two, three in pairs
    ]
    experience = (f"{heading}, for 3" for heading in spreads_of(rows[0]))
    return table(("skill", "2 players win", "3 players win", *experience), lines)
