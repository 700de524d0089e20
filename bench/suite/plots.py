"""Draws frame time against lights and against objects, as SVG with logarithmic axes."""

import math
from html import escape
from pathlib import Path
from typing import NamedTuple

from .measure import Json
from .rows import HALL_LIGHTS, hall

WIDTH, HEIGHT = 760, 420
LEFT, RIGHT, TOP, BOTTOM = 76, 560, 64, 364
BLUE, ORANGE, GREEN, GREY, PURPLE = "#0072b2", "#d55e00", "#009e73", "#777777", "#aa4499"


class Series(NamedTuple):
    label: str
    colour: str
    dashed: bool
    points: list[tuple[int, float]]


def text(x: float, y: float, words: str, anchor: str = "start", style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {style}>{escape(words)}</text>'


def draw(title: str, subtitle: str, x_label: str, all_series: list[Series]) -> str:
    counts = sorted({count for series in all_series for count, _ in series.points})
    times = [time for series in all_series for _, time in series.points]
    steps = [step * 10.0**power for power in range(-3, 7) for step in (1, 2, 5)]
    floor, ceiling = max(step for step in steps if step < min(times)), min(step for step in steps if step > max(times))

    def x(count: float) -> float:
        return LEFT + (RIGHT - LEFT) * math.log(count / counts[0], counts[-1] / counts[0])

    def y(time: float) -> float:
        return BOTTOM + (TOP - BOTTOM) * math.log(time / floor, ceiling / floor)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif"'
        ' font-size="13" fill="#222">',
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        text(LEFT, 26, title, style='font-size="17" font-weight="bold"'),
        text(LEFT, 46, subtitle, style='fill="#666"'),
        text((LEFT + RIGHT) / 2, BOTTOM + 44, x_label, "middle"),
    ]
    for time in (step for step in steps if floor <= step <= ceiling):
        parts.append(f'<path d="M{LEFT} {y(time):.1f}H{RIGHT}" stroke="#e2e2e2"/>')
        parts.append(text(LEFT - 8, y(time) + 4, f"{time:g} ms", "end"))
    parts += [text(x(count), BOTTOM + 22, f"{count:,}", "middle") for count in counts]
    for index, (label, colour, dashed, points) in enumerate(all_series):
        stroke = f'fill="none" stroke="{colour}" stroke-width="2"' + (' stroke-dasharray="6 4"' if dashed else "")
        path = "L".join(f"{x(count):.1f} {y(time):.1f}" for count, time in points)
        legend_y = TOP + 22 * index
        parts.append(f'<path d="M{path}M{RIGHT + 18} {legend_y}h28" {stroke}/>')
        parts.append(text(RIGHT + 52, legend_y + 4, label))
        parts += [f'<circle cx="{x(count):.1f}" cy="{y(time):.1f}" r="3.5" fill="{colour}"/>' for count, time in points]
    return "\n".join([*parts, "</svg>\n"])


def write_plots(results: list[Json], folder: Path) -> None:
    """Writes each plot for which at least two counts were measured."""
    by_row = {result["row"]: result for result in results}
    sample = next((result for result in results if "tessera" in result), None)
    if sample is None:
        return

    def times(program: str, rows: dict[int, str]) -> list[tuple[int, float]]:
        return [(n, by_row[row][program]["frame_ms"]) for n, row in rows.items() if program in by_row.get(row, {})]

    def halls(msaa: int) -> dict[int, str]:
        return {count: hall(count, msaa).name for count in (*HALL_LIGHTS, 1_000_000)}

    def cities(suffix: str) -> dict[int, str]:
        return {count: f"city-{count}{suffix}" for count in (10_000, 100_000, 1_000_000)}

    lights = [
        Series(f"{program.title()}, {msaa}x MSAA", colour, msaa > 1, times(program, halls(msaa)))
        for program, colour in (("godot", ORANGE), ("tessera", BLUE))
        for msaa in (4, 1)
    ]
    objects = [Series("Godot, with occluders", ORANGE, False, times("godot", cities("")))]
    for mode, colour in (("off", GREY), ("predication", PURPLE), ("indirect", GREEN)):
        objects.append(Series(f"Tessera, {mode}", colour, True, times("tessera", cities(f"-{mode}"))))
    objects.append(Series("Tessera, auto", BLUE, False, times("tessera", cities(""))))

    subtitle = f"{sample['tessera']['adapter']}, {sample['size']}; lower is better"
    for name, scene, all_series in (("lights", "hall", lights), ("objects", "city", objects)):
        measured = [series for series in all_series if series.points]
        if len({count for series in measured for count, _ in series.points}) > 1:
            plot = draw(f"Frame time against {name}", subtitle, f"{name.title()} in the {scene}", measured)
            (folder / f"{name}.svg").write_text(plot)
