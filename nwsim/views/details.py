"""What lies beyond the win rate, as tables."""

from collections.abc import Mapping, Sequence

from nwsim.box.spelling import word
from nwsim.language import counted, msg, number, tr
from nwsim.studies.rows import length_quantile, loss_causes, share_of_work
from nwsim.studies.summary import Detail, RowFigures
from nwsim.views.experience import endings_table
from nwsim.views.rows import short_names
from nwsim.views.sheet import Footnote, Part, Sheet, Table
from nwsim.views.wording import heading_for, percent

CLOSE_WIN = msg(
    "A win is close if one life was left, bandages in hand included, or the pile was empty."
)


def course_sentence(row: RowFigures, detail: Detail) -> str:
    causes = loss_causes(row, detail)
    if causes["no lives"]:
        return tr("every game is lost at the set-up, since the heroes start with no lives.")
    short, middle, long = (length_quantile(detail, share) for share in (0.1, 0.5, 0.9))
    text = tr(
        "a typical game takes {turns}, and 8 in 10 take {short} to {long}.",
        turns=counted(middle, "turn", "turns"),
        short=short,
        long=long,
    )
    if row.games == 1:
        text = tr("the one game took {turns}.", turns=counted(middle, "turn", "turns"))
    if row.wins:
        text += tr(
            " {close_wins} of the wins are close.",
            close_wins=percent(detail.close_wins / row.wins, 0),
        )
    if lost := causes["miss"] + causes["skull"] + causes["pile"]:
        miss, skull, pile = (
            percent(causes[cause] / lost, 0) for cause in ("miss", "skull", "pile")
        )
        text += tr(
            " Of the losses, {miss} end on a miss, {skull} on a skull and {pile} on an empty pile.",
            miss=miss,
            skull=skull,
            pile=pile,
        )
    return text


def details_sheet(rows: Sequence[RowFigures], details: Sequence[Detail]) -> Sheet:
    names = short_names(rows)
    sheet: list[Part] = []
    for detail in details:
        shares = share_of_work(detail)
        heroes = [
            {tr("hero"): hero, **_cells(means), tr("share of work"): percent(shares[hero], 0)}
            for hero, means in detail.heroes.items()
        ]
        sentence = course_sentence(rows[detail.row], detail)
        sheet += ["", f"{names[detail.row]}: {sentence}", *endings_table(rows[detail.row])]
        sheet.append(Table(heroes, 1))
        if drawn := {card: means for card, means in detail.cards.items() if means["drawn"]}:
            sheet.append(
                Table([{tr("card"): word(card), **_cells(drawn[card])} for card in drawn], 1)
            )
    return [
        *sheet,
        Footnote(
            tr(
                "The figures of heroes and cards are means a game. {close_win}",
                close_win=tr(CLOSE_WIN),
            )
        ),
    ]


def _cells(means: Mapping[str, float]) -> dict[str, str]:
    return {heading_for(name): number(mean, ".2f") for name, mean in means.items()}
