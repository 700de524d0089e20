"""Runs the generator and the two renderers."""

import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .rows import Row

Json = dict[str, Any]

BENCH = Path(__file__).resolve().parent.parent
TIME_LIMIT_SECONDS = 300
# Godot's picture: radiance is neither scaled (1.2 * 2^EV100 = 1) nor tone mapped.
SAME_PICTURE = f"--tonemap none --exposure {-math.log2(1.2):.6f}"


class Failure(Exception):
    """A program failed. The text is what it said last."""


@dataclass(frozen=True)
class Finished:
    output: str
    milliseconds: float
    peak_rss_mib: float

    def json(self) -> Json:
        lines = [line for line in self.output.splitlines() if line.startswith("{")]
        if not lines:
            raise Failure("the program printed no JSON")
        result: Json = json.loads(lines[-1])
        return result


def run(command: Sequence[str | Path]) -> Finished:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+", errors="replace") as errors:
        started = time.perf_counter()
        limited = ["timeout", "--foreground", "--verbose", "--kill-after=5", str(TIME_LIMIT_SECONDS), *command]
        with subprocess.Popen(limited, stdin=subprocess.DEVNULL, stdout=output, stderr=errors) as process:
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        milliseconds = 1000 * (time.perf_counter() - started)
        output.seek(0)
        errors.seek(0)
        if process.returncode != 0:
            last_words = " ".join(errors.read().splitlines()[-3:])
            raise Failure(f"{Path(command[0]).name} ended with status {process.returncode}: {last_words}")
        return Finished(output.read(), milliseconds, usage.ru_maxrss / 1024)


def make_scenes(rows: list[Row], folder: Path, sponza: Path | None) -> dict[str, str]:
    """Writes, on all cores, the files that are missing or older than the generator. Returns the errors by file."""
    generator = BENCH / "make_scene.py"
    generator_time = max(path.stat().st_mtime for path in [generator, *BENCH.glob("scenes/*.py")])
    assets = ["--sponza", str(sponza)] if sponza else []
    errors = {}

    def make(row: Row) -> None:
        file = folder / row.scene_file
        try:
            if not file.exists() or file.stat().st_mtime < generator_time:
                run([sys.executable, generator, *row.scene.split(), *assets, "-o", file])
        except Failure as failure:
            errors[row.scene_file] = str(failure)

    # The largest scenes stand last in the table, and should start first.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(make, {row.scene_file: row for row in reversed(rows) if row.scene}.values()))
    return errors


@dataclass(frozen=True)
class Bench:
    tessera: Path
    godot: Path
    scenes: Path
    pictures: Path
    driver: str
    quick: bool

    def size(self, row: Row) -> str:
        width, height = (1920, 1080) if self.driver == "gpu" else (640, 360)
        return f"{width * row.scale}x{height * row.scale}"

    def common_arguments(self, row: Row, shadows: bool) -> list[str]:
        picture = ["--size", self.size(row), "--msaa", str(row.msaa), "--shadows", "on" if shadows else "off"]
        return [str(self.scenes / row.scene_file), *picture, "--environment", "none"] if row.scene else picture

    def measure_tessera(self, row: Row) -> Json:
        arguments = self.common_arguments(row, row.shadows) + SAME_PICTURE.split() + row.options.split()
        arguments += ["--adapter", "llvmpipe"] if self.driver == "cpu" else []
        count = ["--count", str(row.frames)] if row.frames else []
        result = run([self.tessera, "bench", *arguments, *count, "--json"]).json()
        if not self.quick:
            # After the timed run, so that both programs find the file and their shaders in the caches.
            first = run([self.tessera, "render", *arguments, "-o", self.pictures / f"{row.name}.tessera.png"])
            result |= {"first_image_ms": round(first.milliseconds), "first_image_rss_mb": round(first.peak_rss_mib)}
            if row.limit and self.driver == "gpu":
                result |= self.against_limit(result, arguments)
        return result

    def against_limit(self, result: Json, arguments: list[str]) -> Json:
        limit = run([self.tessera.with_name("tessera-limit"), "bench", *arguments, "--count", "5", "--json"]).json()
        return {
            "light_ratio": result["lights_per_pixel"] / limit["lights_per_pixel"],
            "shading_ratio": result["gpu_ms"]["shade"] / limit["gpu_ms"]["shade"],
        }

    def measure_godot(self, row: Row) -> Json:
        """Godot's own result, with the figures that are compared under Tessera's keys."""
        # Only the city has the authored occluders that Godot's occlusion culling needs.
        occlusion = "on" if row.scene.startswith("city") else "off"
        command = [str(BENCH / "godot/run"), str(self.godot), *self.common_arguments(row, row.peer_shadows)]
        command += ["--driver", self.driver, "--occlusion", occlusion]
        result = run([*command, "--frames", "31" if self.driver == "gpu" else "11"]).json()
        if result["lights_over_limit"]:
            raise Failure(f"Godot dropped {result['lights_over_limit']} lights")
        result |= {"frame_ms": result.pop("wall_ms"), "gpu_memory_mb": result.pop("video_memory_mib")}
        result["peak_rss_mb"] = result.pop("peak_rss_mib")
        if not self.quick:
            first = run([*command, "--frames", "0", "--png", self.pictures / f"{row.name}.godot.png"]).json()
            result |= {"first_image_ms": first["first_image_ms"], "first_image_rss_mb": first["peak_rss_mib"]}
        return result
