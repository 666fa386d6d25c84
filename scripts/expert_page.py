"""expert.md: how near `expert` comes to the best play, and which findings hold for it."""

import math
from collections import Counter
from collections.abc import Mapping
from statistics import fmean, median

import numpy as np
from measurements import FORECASTS_A_TENTH, OPEN_RATES, PLAUSIBLE_BOXES, RANDOM_BOX_GAMES
from pages import BETTER, SEE_ASSUMPTIONS, WORSE, Record, Table, answer_in, change, points, table

from nwsim.stats import ALPHA, z_score
from nwsim.views.charts import COLOURS, GREY, MARKERS, as_percent, new_chart
from nwsim.views.figure import Chart
from nwsim.views.wording import percent

Data = Mapping[str, Record]


def expert_page(data: Data) -> str:
    parts = (optimum, against_skilled, random_boxes, forecasts, advice, balance)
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


def random_boxes(data: Data) -> str:
    pairs = data["random_boxes"]
    gains = sorted(100 * pair["difference"] for pair in pairs)
    better, worse = (sum(pair["verdict"] == each for pair in pairs) for each in (BETTER, WORSE))
    least, most = (percent(rate, 0) for rate in OPEN_RATES)
    return f"""\
Of {len(pairs)} new [random boxes](../training/random_boxes.py), on which `skilled` wins {least} to {most}, \
`expert` is ahead on {sum(gain > 0 for gain in gains)}.
At {RANDOM_BOX_GAMES} games each, it is clearly better on {better} and clearly worse on {worse} (95%, box by box). \
Its gain runs from {gains[0]:+.1f} to {gains[-1]:+.1f} points,
with a median of {median(gains):+.1f}. It was trained on other boxes from the same generator, so these prove less.
"""


def _gain(low: Record, high: Record) -> tuple[float, float]:
    """With its standard error. It ignores the pairing, which errs on the safe side."""
    variance = sum(row["win_rate"] * (1 - row["win_rate"]) / row["games"] for row in (low, high))
    return high["win_rate"] - low["win_rate"], math.sqrt(variance)


def forecasts(data: Data) -> str:
    rows = []
    for kind, teams in data["forecasts"].items():
        for team, bands in teams.items():
            worst = max(bands, key=lambda band: abs(band["forecast"] - band["won"]))
            miss, error = 100 * (worst["forecast"] - worst["won"]), 100 * z_score() * worst["error"]
            tenth = f"{10 * worst['tenth']} to {10 * worst['tenth'] + 10}%"
            positions = sum(band["positions"] for band in bands)
            rows.append((kind, f"`{team}`", f"{positions:,}", f"{miss:+.1f} ± {error:.1f}", tenth))
    return f"""\
## Do its forecasts come true?

Replays and reviews show an estimate of the chance to win if `expert` plays on. To check it, positions are taken
from the games of three teams, with two heroes and with three, on the standard box and on {PLAUSIBLE_BOXES} plausible boxes. They
are sorted into tenths by their estimate, and `expert` plays on from up to {FORECASTS_A_TENTH:,} in each tenth. The estimate was
fitted on other games and other boxes.

{table(("box", "positions of", "positions", "largest miss, in points", "in the tenth"), rows)}
A miss above 0 is too hopeful. Its 95% interval counts a game, not a position, as one observation. The luck of each
rollout, which is zero on average, is subtracted from its result to narrow the intervals.

![Estimated and real chances to win](forecasts.png)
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


def calibration_chart(kinds: Record) -> Chart:
    chart, panels = new_chart(
        "Does the estimate of the chance to win come true?", 3.4, 1, 2, sharey=True
    )
    for axes, (kind, teams) in zip(panels, kinds.items(), strict=True):
        axes.axhline(0, color=GREY, linewidth=0.8)
        for number, (team, bands) in enumerate(teams.items()):
            estimates, won, errors = (
                np.array([band[key] for band in bands]) for key in ("forecast", "won", "error")
            )
            look = {"fmt": MARKERS[number], "color": COLOURS[number], "markersize": 4, "capsize": 2}
            axes.errorbar(
                estimates + 0.015 * (number - 1),
                100 * (estimates - won),
                100 * z_score() * errors,
                label=team,
                **look,
            )
        axes.set(
            title="the standard box" if kind == "standard" else "plausible boxes", xlabel="estimate"
        )
        as_percent(axes.xaxis)
    panels[0].set_ylabel("points too hopeful, with the 95% interval")
    panels[0].legend(title="positions of", ncols=3, fontsize=8, title_fontsize=8, columnspacing=0.5)
    chart.supxlabel(
        "Not facts about the real game: the box is partly assumed.",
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
