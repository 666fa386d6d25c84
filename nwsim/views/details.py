"""What lies beyond the win rate, as tables."""

from collections.abc import Mapping, Sequence

from nwsim.studies.details import length_quantile, loss_causes, share_of_work
from nwsim.studies.summary import Detail, RowFigures
from nwsim.views.experience import endings_table
from nwsim.views.rows import short_names
from nwsim.views.sheet import Footnote, Part, Sheet, Table
from nwsim.views.wording import counted, percent

CLOSE_WIN = "A win is close if one life was left, bandages in hand included, or the pile was empty."


def course_sentence(row: RowFigures, detail: Detail) -> str:
    causes = loss_causes(row, detail)
    if causes["no lives"]:
        return "every game is lost at the set-up, since the heroes start with no lives."
    short, middle, long = (length_quantile(detail, share) for share in (0.1, 0.5, 0.9))
    text = f"a typical game takes {counted(middle, 'turn')}, and 8 in 10 take {short} to {long}."
    if row.games == 1:
        text = f"the one game took {counted(middle, 'turn')}."
    if row.wins:
        text += f" {percent(detail.close_wins / row.wins, 0)} of the wins are close."
    if lost := causes["miss"] + causes["skull"] + causes["pile"]:
        miss, skull, pile = (
            percent(causes[cause] / lost, 0) for cause in ("miss", "skull", "pile")
        )
        text += (
            f" Of the losses, {miss} end on a miss, {skull} on a skull and {pile} on an empty pile."
        )
    return text


def details_sheet(rows: Sequence[RowFigures], details: Sequence[Detail]) -> Sheet:
    names = short_names(rows)
    sheet: list[Part] = []
    for detail in details:
        shares = share_of_work(detail)
        heroes = [
            {"hero": hero, **_cells(means), "share of work": percent(shares[hero], 0)}
            for hero, means in detail.heroes.items()
        ]
        sentence = course_sentence(rows[detail.row], detail)
        sheet += ["", f"{names[detail.row]}: {sentence}", *endings_table(rows[detail.row])]
        sheet.append(Table(heroes, 1))
        if drawn := {card: means for card, means in detail.cards.items() if means["drawn"]}:
            sheet.append(Table([{"card": card, **_cells(drawn[card])} for card in drawn], 1))
    return [*sheet, Footnote(f"The figures of heroes and cards are means a game. {CLOSE_WIN}")]


def _cells(means: Mapping[str, float]) -> dict[str, str]:
    return {name.replace("_", " "): f"{mean:.2f}" for name, mean in means.items()}
