"""What lies beyond the win rate, as tables."""

from nwsim.studies.details import length_quantile, share_of_work
from nwsim.views.labels import Record, short_names
from nwsim.views.sheet import Footnote, Sheet, Table
from nwsim.views.wording import percent

CLOSE_WIN = "A win is close if one life was left, bandages in hand included, or the pile was empty."


def course_sentence(row: Record, detail: Record) -> str:
    short, middle, long = (length_quantile(detail, share) for share in (0.1, 0.5, 0.9))
    text = f"a typical game takes {middle} turns, and 8 in 10 take {short} to {long}."
    if row["wins"]:
        text += f" {percent(detail['close_wins'] / row['wins'], 0)} of the wins are close."
    dead, dry = row["outcomes"]["all_dead"], row["outcomes"]["out_of_cards"]
    if dead + dry:
        causes = (dead - detail["deaths_by_skull"], detail["deaths_by_skull"], dry)
        miss, skull, pile = (percent(count / (dead + dry), 0) for count in causes)
        text += (
            f" Of the losses, {miss} end on a miss, {skull} on a skull and {pile} on an empty pile."
        )
    return text


def details_sheet(document: Record) -> Sheet:
    names = short_names(document["results"])
    sheet: list[Table | Footnote | str] = []
    for detail in document["details"]:
        shares = share_of_work(detail)
        heroes = [
            {"hero": hero, **_means(means), "share of work": percent(shares[hero], 0)}
            for hero, means in detail["heroes"].items()
        ]
        cards = [
            {"card": k, **_means(means)} for k, means in detail["cards"].items() if means["drawn"]
        ]
        sentence = course_sentence(document["results"][detail["row"]], detail)
        sheet += ["", f"{names[detail['row']]}: {sentence}", Table(heroes, 1)]
        sheet += [Table(cards, 1)] if cards else []
    return [*sheet, Footnote(f"These are means a game. {CLOSE_WIN}")]


def _means(means: Record) -> dict[str, str]:
    return {name.replace("_", " "): f"{mean:.2f}" for name, mean in means.items()}
