"""A simulated maker finishes bars of uneven wood, by doing what `blank` and `bench` say."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np

from product import ONE_THREAD, Json, cents, run
from uneven_bar import SHARES, Floats, UnevenBar

# Each maker finishes one bar for each of these notes, in a project of their own.
NOTES = "A2..C7"
MAKERS = 2
ROUNDS = 6
SEED = 2
TOLERANCES_CENTS = [2, 5, 5]
# Standard deviations: of the wood between blanks, of the wood along one blank, of the sawn arch,
# of the place of a cut, and of a reading.
BLANK_SPREADS = {"young": 0.10, "shear": 0.15, "density": 0.05}
ALONG_SPREADS = {"young": 0.05, "shear": 0.05, "density": 0.025}
SAWN_MM = 0.08
PLACE_MM = 2.0
READING_CENTS = 0.2
# Each place of each cut errs evenly by up to this share, either way.
CUT_ERROR = 1 / 3


class Finished(NamedTuple):
    note: str
    rounds: int
    cents: list[float]
    flattest_cents: list[float]
    actions: list[str]

    def is_in_tune(self) -> bool:
        return all(
            abs(miss) <= most for miss, most in zip(self.cents, TOLERANCES_CENTS, strict=False)
        )

    def went_flat(self) -> bool:
        return any(
            miss < -most for miss, most in zip(self.flattest_cents, TOLERANCES_CENTS, strict=False)
        )


def waves(random: np.random.Generator) -> Floats:
    """A smooth field with a standard deviation of 1, which has up to three waves along a bar."""
    phases = np.pi * np.outer(np.arange(1, 7), SHARES) + random.uniform(0, 2 * np.pi, (6, 1))
    field: Floats = random.normal(size=6) @ np.cos(phases) / np.sqrt(3)
    return field


def blank_for(body: Json, random: np.random.Generator) -> UnevenBar:
    def wood(name: str, usual: float) -> Floats:
        spread = BLANK_SPREADS[name] * random.normal() + ALONG_SPREADS[name] * waves(random)
        return usual * np.exp(spread)

    thickness_mm, width_mm = (
        np.full(len(SHARES), body[key]) for key in ("thickness_mm", "width_mm")
    )
    woods = wood("young", 13.1), wood("shear", 1.35), wood("density", 760)
    return UnevenBar(body["length_mm"], thickness_mm, width_mm, *woods)


def cut(bar: UnevenBar, step: Json, random: np.random.Generator) -> None:
    share = 1 + random.uniform(-CUT_ERROR, CUT_ERROR)
    amount, at_mm = share * step["amount"], step["at_mm"][0] + PLACE_MM * random.normal()
    match step["action"]:
        case "thin":
            bar.thickness_mm = bar.thickness_mm - amount * bar.hollow(at_mm, step["size_mm"])
        case "edge":
            bar.width_mm = bar.width_mm - amount * bar.hollow(at_mm, step["size_mm"])
        case "shorten":
            bar.saw(amount / 2, amount / 2)
        case "pocket":
            bar.add_mass(at_mm, step["size_mm"], -share * step["grams"])
        case "weight":
            bar.add_mass(at_mm, 10, amount)
        case action:
            raise ValueError(f"a bar cannot be changed by {action}")


def finish(project: Path, index: int, random: np.random.Generator) -> Finished:
    def design() -> Json:
        member: Json = json.loads(project.read_text())["sets"][0]["members"][index]["design"]
        return member

    def typed(partials_hz: list[float]) -> str:
        heard = (hz * 2 ** (READING_CENTS * random.normal() / 1200) for hz in partials_hz)
        return ",".join(f"{hz:.3f}" for hz in heard)

    planned = design()
    targets_hz = [target["hz_in_air"] for target in planned["contacts"][0]["targets"]]
    piece = (project, "--note", planned["name"], *ONE_THREAD)
    bar = blank_for(planned["body"], random)
    weighed = ("--mass-g", round(bar.mass_g(), 1), "--pairing", 1)
    run("blank", *piece, "--hz", typed(bar.bending_hz(3)), *weighed)

    body = design()["body"]
    arch_mm = np.interp(bar.places_mm, *np.transpose(body["undercut_mm"]))
    is_sawn = arch_mm < body["thickness_mm"] - 0.5
    bar.thickness_mm = arch_mm + is_sawn * SAWN_MM * waves(random)
    heard: list[list[float]] = []
    actions: list[str] = []
    for rounds in range(ROUNDS + 1):
        partials_hz = bar.bending_hz(len(targets_hz))
        heard.append(list(map(cents, partials_hz, targets_hz)))
        if rounds == ROUNDS:
            break
        steps = run("bench", *piece, "--hz", typed(partials_hz)).report["advice"]["steps"]
        if not steps:
            break
        for step in steps:
            cut(bar, step, random)
            actions.append(step["action"])
    return Finished(planned["name"], rounds, heard[-1], list(np.min(heard, 0)), actions)


def finishing(folder: Path) -> bool:
    stock, plan = folder / "stock.json", folder / "plan.json"
    run("new", "bar", "--length", 450, "--width", 55, "--thickness", 22, "-o", stock)
    grades = ("--widths", "70..40", "--ratios", "1:4:10")
    count = len(run("plan", stock, "--notes", NOTES, *grades, "-o", plan).report["notes"])

    def make(maker: int) -> list[Finished]:
        project = Path(shutil.copy(plan, folder / f"maker-{maker}.json"))
        return [
            finish(project, index, np.random.default_rng([SEED, maker, index]))
            for index in range(count)
        ]

    with ThreadPoolExecutor(2) as pool:
        bars = [bar for made in pool.map(make, range(MAKERS)) for bar in made]
    for bar in bars:
        if bar.went_flat() or not bar.is_in_tune():
            ended, flattest = (np.round(each, 1) for each in (bar.cents, bar.flattest_cents))
            print(f"{bar.note} ended at {ended} cents, and was at least {flattest}")
    in_tune = sum(bar.is_in_tune() for bar in bars)
    spoiled = sum(bar._replace(flattest_cents=bar.cents).went_flat() for bar in bars)
    actions = [action for bar in bars for action in bar.actions]
    print(f"{in_tune} of {len(bars)} bars are in tune, and {spoiled} ended flat")
    print(f"{sum(bar.went_flat() for bar in bars)} had a flat partial at some time")
    print(f"bars by their rounds, from 0: {np.bincount([bar.rounds for bar in bars])}")
    print(", ".join(f"{action}: {actions.count(action)}" for action in sorted(set(actions))))
    return in_tune >= 0.95 * len(bars) and spoiled == 0
