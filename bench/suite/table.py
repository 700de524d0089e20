"""Prints results as a Markdown table, a row at a time."""

import statistics

from .measure import Json

# Each heading with its width. A pair of figures is Tessera's, then Godot's.
COLUMNS = {
    "Row": 28,
    "Tessera ms": 10,
    "Godot ms": 8,
    "Ratio": 6,
    "CPU ms": 6,
    "Worst": 5,
    "Lights/px": 9,
    "Waste": 5,
    "Shading": 7,
    "Drawn": 13,
    "First PNG ms": 13,
    "Peak MiB": 11,
    "Video MiB": 10,
}

# Whether Tessera's lights cast, and Godot's.
GROUPS = {
    "without shadows": (False, False),
    "with every light casting": (True, True),
    "where only Tessera's lights cast": (True, False),
}


def shadows_of(result: Json) -> tuple[bool, bool]:
    return result["shadows"], result["godot"]["shadows"] == "on"


def ratio(result: Json) -> float | None:
    """Godot's wall time for a frame, divided by Tessera's."""
    if "tessera" not in result or "godot" not in result:
        return None
    return float(result["godot"]["frame_ms"] / result["tessera"]["frame_ms"])


def line(cells: list[str]) -> str:
    widths = list(COLUMNS.values())
    padded = [cells[0].ljust(widths[0]), *(cell.rjust(width) for cell, width in zip(cells[1:], widths[1:]))]
    return "| " + " | ".join(padded) + " |"


def heading() -> str:
    rules = ["-" * (width - 1) + (":" if index else "-") for index, width in enumerate(COLUMNS.values())]
    return line(list(COLUMNS)) + "\n" + line(rules)


def row(result: Json) -> str:
    ours, theirs = result.get("tessera", {}), result.get("godot", {})

    def figure(value: float | None, digits: int = 2) -> str:
        return "" if value is None else f"{value:.{digits}f}"

    def pair(key: str) -> str:
        return (figure(ours.get(key), 0) + " / " + figure(theirs.get(key), 0)).removesuffix(" / ")

    return line(
        [
            result["row"] + (" FAILED" if result["errors"] else ""),
            figure(ours.get("frame_ms")),
            figure(theirs.get("frame_ms")),
            figure(ratio(result)),
            *(figure(ours.get(key)) for key in ("cpu_ms", "worst_frame_ratio", "lights_per_pixel")),
            *(figure(ours.get(key)) for key in ("light_ratio", "shading_ratio")),
            *(pair(key) for key in ("objects_drawn", "first_image_ms", "first_image_rss_mb", "gpu_memory_mb")),
        ]
    )


def passes(results: list[Json]) -> str:
    """The GPU's milliseconds for each of Tessera's passes."""
    measured = {result["row"]: result["tessera"] for result in results if "tessera" in result}
    names = list(dict.fromkeys(name for result in measured.values() for name in result["gpu_ms"] if name != "total"))
    names.append("total")
    lines = [["Row", "Occlusion", *names], ["---", "---", *("--:" for _ in names)]]
    for name, result in measured.items():
        lines.append([name, result["occlusion"], *(f"{result['gpu_ms'].get(key, 0.0):.3f}" for key in names)])
    widths = [max(map(len, column)) for column in zip(*lines)]
    return "\n".join("| " + " | ".join(map(str.ljust, cells, widths)) + " |" for cells in lines)


def summary(results: list[Json]) -> str:
    lines = []
    for program in ("tessera", "godot"):
        if adapters := {result[program]["adapter"] for result in results if program in result}:
            lines.append(f"{program.title()}'s adapter: {', '.join(sorted(adapters))}")
    for title, shadows in GROUPS.items():
        compared = [result for result in results if ratio(result) and shadows_of(result) == shadows]
        if ratios := {result["row"]: ratio(result) or 0.0 for result in compared}:
            worst = min(ratios, key=lambda name: ratios[name])
            mean = statistics.geometric_mean(ratios.values())
            lines.append(
                f"Godot / Tessera on {len(ratios)} rows {title}: geometric mean {mean:.2f},"
                f" the lowest {ratios[worst]:.2f} ({worst})"
            )
    lines += [f"{result['row']}: {error}" for result in results for error in result["errors"]]
    return "\n".join(lines)
