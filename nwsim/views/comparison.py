"""A comparison, with its verdicts in plain words."""

from nwsim.analyses.differences import BETTER, EQUAL, UNDECIDED, WORSE
from nwsim.command_lines import shell_word
from nwsim.errors import Option
from nwsim.views.labels import Record, party_text, short_names
from nwsim.views.sheet import Footnote, Sheet
from nwsim.views.win_rates import win_rate_table
from nwsim.views.wording import listing, points, points_with_interval, replay_command

TRAITS_OF = {"policy": ("policy",), "variant": ("variant", "set"), "players": ("players", "heroes")}


def comparison_sheet(document: Record) -> Sheet:
    sheet = [*win_rate_table(document, document["results"])]
    for pair, sentence in zip(document["differences"], verdicts(document), strict=True):
        sheet += [sentence, *_examples(document, pair), ""]
    return [*sheet, Footnote(method(document))]


def tuning_advice(document: Record) -> str:
    found = {pair["verdict"] for pair in document["differences"]}
    file, games = shell_word(document["file"]), f"Tuned on {document['budget']:,} other games."
    if _is_same_game(document, document["differences"][0]):
        return f"{games} They led to no change, so {file} plays as the original does."
    if BETTER in found and WORSE not in found:
        extent = "" if found == {BETTER} else " for some of the rows"
        return f"{games} The gain is confirmed{extent}. To play it: {Option('policy')} {file}"
    if WORSE in found:
        return (
            f"{games} {file} is worse in some row: delete it, and try a larger {Option('budget')}."
        )
    return f"{games} No gain is confirmed for {file}. Try a larger {Option('budget')}, or more {Option('games')}."


def _is_same_game(document: Record, pair: Record) -> bool:
    return any({pair["row"], pair["baseline_row"]} <= set(each) for each in document["equal_rows"])


def sides(document: Record, pair: Record, by: str) -> list[str]:
    rows = document["results"]
    both = (rows[pair["row"]], rows[pair["baseline_row"]])
    return [party_text(row, rows) if by == "players" else row[by] for row in both]


def contexts(document: Record, by: str) -> list[str]:
    """For each row, what stays the same in a comparison by this trait."""
    return short_names(document["results"], TRAITS_OF[by])


def verdicts(document: Record) -> list[str]:
    context = contexts(document, document["by"])
    return [f"{context[p['row']]}: {_verdict(document, p)}" for p in document["differences"]]


def _verdict(document: Record, pair: Record) -> str:
    one, baseline = sides(document, pair, document["by"])
    if _is_same_game(document, pair):
        return f"{one} and {baseline} are equal by construction."
    figures, margin = points_with_interval(pair), points(document["margin"])
    if pair["verdict"] == UNDECIDED:
        advice = (
            f"Allow more {Option('games')}."
            if document["until_decided"] or "question" in document or "budget" in document
            else f"Try {Option('until_decided')}."
        )
        return f"too few games to tell {one} from {baseline}: {figures}. {advice}"
    if pair["verdict"] == EQUAL:
        return f"{one} and {baseline} are equal to within {margin}: {figures}."
    is_slight = max(-pair["ci_low"], pair["ci_high"]) < document["margin"]
    more, less = {
        "policy": ("is better", "is worse"),
        "variant": ("is easier", "is harder"),
        "players": ("win more often", "win less often"),
    }[document["by"]]
    side = more if pair["verdict"] == BETTER else less
    return (
        f"{one} {side} than {baseline}{f', though by less than {margin}' * is_slight}: {figures}."
    )


def games_to_watch(document: Record, pair: Record) -> list[str]:
    """The commands for both sides of a game that went the way of the difference."""
    game = pair["games_gained" if pair["difference"] > 0 else "games_lost"][:1]
    rows = [document["results"][pair[side]] for side in ("row", "baseline_row")]
    return [
        replay_command(document, row, f"--game {number}")
        for number in game
        for row in rows
        if row["arguments"]
    ]


def _examples(document: Record, pair: Record) -> Sheet:
    def won_alone(name: str, count: int, games: list[int]) -> str:
        numbers = listing(map(str, games))
        if count > len(games):
            return f"  Only {name} won {count:,} games, such as numbers {numbers}."
        return f"  Only {name} won game{'s' * (count > 1)} {numbers}."

    counts, examples = (
        (pair["only_row_won"], pair["only_baseline_won"]),
        (pair["games_gained"], pair["games_lost"]),
    )
    both = zip(sides(document, pair, document["by"]), counts, examples, strict=True)
    lines = [won_alone(*side) for side in both if side[1]]
    lines += [f"  To watch one: {command}" for command in games_to_watch(document, pair)[:1]]
    return [Footnote(line) for line in lines or ["  Neither won a game that the other lost."]]


def method(document: Record) -> str:
    count = len(document["differences"])
    allowed = [f"{count} comparisons"] * (count > 1) + ["stopping early"] * document[
        "until_decided"
    ]
    widened = f", widened to allow for {listing(allowed)}" if allowed else ""
    return f"The differences are paired game by game, with 95% intervals{widened}."
