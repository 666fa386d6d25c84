"""people.md: the skill dial, and a diagnosis of the standard box."""

from collections.abc import Mapping

from pages import SEE_ASSUMPTIONS, Record, Table, answer_in, table

from nwsim.analyses.diagnose.findings import Diagnoses
from nwsim.views.experience import DEAD_SPELL, QUIET_SPELL, TYPICAL, pace_note, spreads_of, typical
from nwsim.views.figure import Chart
from nwsim.views.wording import percent

PICTURED = ("places", "card_worth", "tension")
LEFT_OUT = ("killers",)  # which tokens kill follows from the assumed dice


def people_charts(data: Mapping[str, Record]) -> dict[str, Chart]:
    diagnosis = answer_in(data["diagnosis"])
    return {"dial": answer_in(data["dial"]).draw([])} | {n: diagnosis.draw([], n) for n in PICTURED}


def people_page(data: Mapping[str, Record]) -> str:
    diagnosis = answer_in(data["diagnosis"])
    assert isinstance(diagnosis, Diagnoses)
    headings, skills = dial_table(data)
    parts = [
        "# What a game is like\n",
        SEE_ASSUMPTIONS,
        "## What does skill do?\n",
        "`family` is [a model of people](../docs/people.md#the-skill-dial), which has not been checked against a real table.\n",
        table(headings, skills[:: len(skills) // 2]),
        "![The win rate by skill](dial.png)\n",
        f"{TYPICAL} {DEAD_SPELL} {QUIET_SPELL} {pace_note(row.pace for row in diagnosis.rows)} "
        f"Each row has {diagnosis.rows[0].games:,} games, and [the whole table](dial.csv) has the skills in between.\n",
        "The rest of this page comes from `nwsim diagnose --players 3 --policy casual --policy skilled`.\n",
    ]
    for topic in (each for each in diagnosis.topics() if each.name not in LEFT_OUT):
        parts += [f"## {topic.heading}\n", "".join(f"- {each}\n" for each in topic.findings)]
        if topic.name in PICTURED:
            parts.append(f"![{topic.heading}]({topic.name}.png)\n")
    return "\n".join(parts)


def dial_table(data: Mapping[str, Record]) -> Table:
    rows = answer_in(data["dial"]).rows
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
    return ("skill", "2 players win", "3 players win", *experience), lines
