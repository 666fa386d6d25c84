"""expert.md: how near `expert` comes to the best play, and which findings hold for it."""

import math
from collections import Counter
from collections.abc import Mapping
from statistics import fmean, median

import numpy as np
from against_skilled import GAMES, OPEN_RATES
from calibrating import FEWEST_GAMES, START_WITHIN, TENTH_WITHIN, check_in
from pages import BETTER, SEE_ASSUMPTIONS, WORSE, Record, Table, answer_in, change, points, table

from nwsim.stats import ALPHA, z_score
from nwsim.views.charts import COLOURS, GREY, as_percent, new_chart
from nwsim.views.figure import Chart
from nwsim.views.wording import percent

Data = Mapping[str, Record]


def expert_page(data: Data) -> str:
    parts = (optimum, against_skilled, expansions, forecasts, advice, balance)
    return "\n".join(["# How good is expert?\n", SEE_ASSUMPTIONS, *(part(data) for part in parts)])


def _named(data: Data, prefix: str) -> dict[str, Record]:
    return {name.removeprefix(prefix): data[name] for name in data if name.startswith(prefix)}


def optimum(data: Data) -> str:
    boxes, shown = _named(data, "tiny_"), ("skilled", "expert:effort=low", "expert")
    games = min(box["games"] for box in boxes.values())
    error = math.sqrt(0.25 / games)
    gaps = {
        name: {
            policy: wins / box["games"] - box["win_rate"] for policy, wins in box["wins"].items()
        }
        for name, box in boxes.items()
    }
    above = sum(gap > 3 * error for box in gaps.values() for gap in box.values())
    rows = [
        (
            f"[{name}](../experiments/tiny/{name}.toml)",
            f"{box['states']:,}",
            percent(box["win_rate"], 2),
            *(f"{100 * gaps[name][policy]:+.1f}" for policy in shown),
        )
        for name, box in boxes.items()
    ]
    return f"""\
## Against the optimum

These boxes are small enough to [solve exactly](../scripts/solving.py), over all the engine's states
and legal actions. None was trained on. The last columns are points of win rate against the optimum,
from {games:,} games each, to within ±{100 * z_score() * error:.1f}.

{table(("box", "states", "optimum", *(f"`{policy}`" for policy in shown)), rows)}
Only a policy that peeks at the future can beat the optimum. Of {sum(map(len, gaps.values()))} measurements, those of the \
lower rungs included,
{above or "none"} lie above it by more than luck explains (three standard errors).

On such boxes `expert` [searches far ahead](../docs/expert.md#effort), and `effort=low` is its network
alone. The standard box allows no such search, and cannot be solved. So this shows that the search is
sound, but **it is no bound on the gap for the standard box**. There,
[what more effort gains](README.md#what-does-looking-further-ahead-gain) hints at the least that is left to gain.
"""


def against_skilled(data: Data) -> str:
    pairs = list(
        zip(data["skilled_variants"]["results"], data["expert_variants"]["results"], strict=True)
    )
    gains = sorted(((*_gain(*pair), pair[1]) for pair in pairs), key=lambda each: each[0])
    clear = sum(gain > z_score(ALPHA / len(gains)) * error for gain, error, _ in gains)

    def named(gain: float, _: float, row: Record) -> str:
        return f"{100 * gain:+.1f} points (`{row['variant']}`, {row['players']} players)"

    boxes = _named(data, "unlike_")
    unlike = [pair for box in boxes.values() for pair in box["differences"]]
    least, *_, most = sorted(100 * pair["difference"] for pair in unlike)
    behind = [
        n for n, box in boxes.items() if any(p["verdict"] == WORSE for p in box["differences"])
    ]
    warning = f" **It is clearly worse on: {', '.join(behind)}.**" if behind else ""
    return f"""\
## Against skilled

Over the standard box and {len(pairs) // 2 - 1} variants, with two players and with three, `expert` is ahead in \
{sum(gain > 0 for gain, *_ in gains)} of
{len(gains)} rows of {pairs[0][1]["games"]:,} games, and beyond doubt in {clear} (95%, for all rows together). \
Its lead runs from
{named(*gains[0])} to {named(*gains[-1])}.

### On boxes unlike those that it was trained on

On {len(boxes)} [unusual boxes](../experiments/unlike) with two and three players, `expert` is clearly better in \
{sum(pair["verdict"] == BETTER for pair in unlike)} of [{len(unlike)} rows](expert_unlike.csv)
of {next(iter(boxes.values()))["results"][0]["games"]:,} games. Its gain runs from {least:+.1f} to {most:+.1f} points.{warning}

None of these was trained on. The training boxes were chosen with `grid`, `specialists` and `star` in
view, so those three prove less. Each of the others has something that no training box had, and `locks`,
`misfits`, `titans` and `torrent` were designed without sight of the training boxes or of how `expert` fares.
"""


def unlike_table(data: Data) -> Table:
    headings = "box", "players", "skilled_percent", "gain_points", "gain_low", "gain_high"
    return headings, [
        (name, pair["players"], f"{100 * skilled['win_rate']:.1f}", *points(pair))
        for name, box in _named(data, "unlike_").items()
        for pair in box["differences"]
        for skilled in [box["results"][pair["baseline_row"]]]
    ]


def expansions(data: Data) -> str:
    matches = data["expansions"]
    gains = sorted(100 * each["gain"] for each in matches)
    better, worse = (sum(m["low"] > 0 for m in matches), sum(m["high"] < 0 for m in matches))
    least, most = (percent(rate, 0) for rate in OPEN_RATES)
    return f"""\
### With house rules, abilities and four heroes

Of {len(matches)} new [random boxes](../training/against_skilled.py) on which `skilled` wins {least} to {most}, \
`expert` is ahead on {sum(gain > 0 for gain in gains)}.
At {GAMES:,} games each, it is clearly better on {better} and clearly worse on {worse} (95%, box by box). \
Its gain runs from {gains[0]:+.1f} to {gains[-1]:+.1f} points,
with a median of {median(gains):+.1f}. It was trained on other boxes from the same generator.
"""


def _gain(low: Record, high: Record) -> tuple[float, float]:
    """With its standard error. It ignores the pairing, which errs on the safe side."""
    variance = sum(row["win_rate"] * (1 - row["win_rate"]) / row["games"] for row in (low, high))
    return high["win_rate"] - low["win_rate"], math.sqrt(variance)


def forecasts(data: Data) -> str:
    checks = [*map(check_in, data["forecasts"])]
    starts, tenths = (
        [100 * abs(getattr(c, n).hopeful) for c in checks] for n in ("at_start", "worst")
    )
    misses = {"at the start": starts, "in a box's worst tenth": tenths}
    rows = [(name, f"{median(each):.1f}", f"{max(each):.1f}") for name, each in misses.items()]
    return f"""\
## Do its forecasts come true?

The chance to win is [fitted to each box](../docs/expert.md#the-chance-to-win). To check it, `expert` plays fresh games on {len(checks)} random
boxes with house rules, abilities or four heroes, from the set-up and from positions of `novice`, `casual` and `skilled`.
On {sum(each.is_right for each in checks)} of them the chance at the start is within {100 * START_WITHIN:g} points of the win rate, \
and no tenth of the scale is more than {100 * TENTH_WITHIN:g} off.
On {sum(len(each.tenths) <= 1 for each in checks)} boxes the outcome is hardly ever in doubt, which is easy to forecast.

{table(("miss, in points", "on the median box", "on the worst box"), rows)}
A tenth counts if at least {FEWEST_GAMES} games come to it. The luck of each game, which is zero on average, is subtracted from
its result. What is left of it is still in these misses.

![How far each tenth is off on each box](forecasts.png)
"""


def advice(data: Data) -> str:
    rows = [
        (
            f"[{name}](../experiments/tiny/{name}.toml)",
            len(losses),
            sum(loss < 1e-6 for loss in losses),
            *(f"{100 * abs(loss):.2f}" for loss in (fmean(losses), max(losses))),
        )
        for name, losses in _named(data, "advised_").items()
    ]
    headings = ("box", "positions", "best plan found", "mean loss", "largest loss")
    return f"""\
## How good is the advice?

On the solvable boxes, the first plan of `nwsim advise` can be held against the best possible one. The positions come
from games of `casual` and `random`, one from each game, at a moment when the choice matters. A loss is in points of win
rate, with perfect play after the plan. These figures are no bound for the standard box.

{table(headings, rows)}"""


def calibration_chart(stored: Record) -> Chart:
    chart, (axes,) = new_chart("How far the chance to win is off, with a line for each box", 3.4)
    axes.axhline(0, color=GREY, linewidth=0.8)
    for check in map(check_in, stored):
        middles = (np.array([*check.tenths]) + 0.5) / 10
        misses = [100 * gap.hopeful for gap in check.tenths.values()]
        axes.plot(middles, misses, ".-", color=COLOURS[0], alpha=0.45, linewidth=0.9)
    axes.set(xlabel="the chance that is given", ylabel="points too hopeful")
    as_percent(axes.xaxis)
    chart.supxlabel(
        "Not facts about the real game: these boxes are drawn at random.",
        x=0.01,
        ha="left",
        fontsize=8,
        color=GREY,
    )
    return chart


def _standing(found: Record, expert: Record) -> str:
    signs = [{BETTER: 1, WORSE: -1}.get(pair["verdict"], 0) for pair in (found, expert)]
    if all(signs):
        return "holds" if signs[0] == signs[1] else "reversed"
    return "not shown" if signs[0] else "only for expert" if signs[1] else "no effect shown"


def findings_table(data: Data) -> Table:
    expert = {(p["variant"], p["players"]): p for p in data["expert_variants"]["differences"]}
    rows = []
    for name in ("house_rules", "readings"):
        for pair in sorted(data[name]["differences"], key=lambda pair: pair["variant"]):
            twin = expert.get((pair["variant"], pair["players"]))
            if twin and (pair["difference"] or twin["difference"]):
                label = pair["variant"], pair["players"], pair["policy"]
                rows.append((*label, *points(pair), *points(twin), _standing(pair, twin)))
    effects = "points", "low", "high", "expert_points", "expert_low", "expert_high"
    return ("variant", "players", "policy", *effects, "finding"), rows


def balance(data: Data) -> str:
    two, three = (row for row in data["ladder"]["results"] if row["policy"] == "expert")
    gain, error = _gain(three, two)
    low, high = gain - z_score() * error, gain + z_score() * error
    interval = change({"difference": gain, "ci_low": low, "ci_high": high})
    pieces = [
        f"- {sentence}"
        for sentence in answer_in(data["expert_pieces"]).findings()
        if sentence.startswith("3 players") and "matters most" in sentence
    ]
    _, rows = findings_table(data)
    standings = Counter(row[-1] for row in rows)
    unshown = dict.fromkeys(f"`{row[0]}`" for row in rows if row[-1] == "not shown")
    clear = standings["holds"] + standings["reversed"] + standings["not shown"]
    listed = "\n".join(pieces)
    return f"""\
## Which balance findings hold for expert?

With two heroes against three, `expert` differs by {interval} points of win rate. Compare these with
[the findings for `skilled`](README.md#which-piece-matters-most):

{listed}

Over the variants, `casual` or `skilled` shows a clear effect (95%, for each experiment as a whole) in
{clear} of [{len(rows)} rows](expert_findings.csv). For `expert`, at \
{data["expert_variants"]["results"][0]["games"]:,} games a row,
{standings["holds"]} of those point clearly the same way, whatever their size, and {standings["reversed"] or "none"} the other way. In the rest its interval
includes 0: {", ".join(unshown) or "there are none"}.

The findings on roles and on the guesses were not repeated with `expert`.
"""
