#!/usr/bin/env python3
"""Writes one of the benchmark's scenes as a .glb file that holds its lights and its camera."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path
from random import Random

from scenes import city, hall, office, others, sponza
from scenes.fit import fit_lamp
from scenes.glb import write_scene
from scenes.model import Scene
from scenes.vectors import Heading

SCENES: dict[str, Callable[[Random, argparse.Namespace], Scene]] = {
    "hall": lambda rng, options: hall.hall(rng, options.lights),
    "glass": lambda rng, options: hall.hall_with_glass(rng, options.lights),
    "much-glass": lambda rng, options: hall.hall_with_much_glass(rng, options.lights),
    "city": lambda rng, options: city.city(rng, options.objects, options.lights, options.indoors),
    "office": lambda rng, options: office.office(rng, options.lights),
    "sponza": lambda rng, options: sponza.sponza(rng, options.lights, options.sponza),
    "small": lambda rng, _: others.small_model(rng),
    "lattice": lambda _rng, _options: others.lattice(),
    "foliage": lambda rng, options: others.foliage(rng, options.lights),
    "corridor": lambda rng, options: others.corridor(rng, options.lights),
    "above": lambda rng, options: others.from_above(rng, options.lights),
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", choices=SCENES)
    parser.add_argument("-o", "--output", type=Path, required=True, help="the .glb file to write")
    parser.add_argument("--lights", type=int, default=1024, help="default: %(default)s")
    parser.add_argument("--overlap", type=float, help="lights that reach the average visible point (city: 3, else 8)")
    parser.add_argument("--objects", type=int, default=10_000, help="the city's props (default: %(default)s)")
    parser.add_argument("--indoors", type=int, default=0, help="more props, hidden in the city's buildings")
    parser.add_argument("--sun", action="store_true", help="add a directional light")
    parser.add_argument("--sponza", type=Path, metavar="FILE", help="Sponza.gltf of Khronos's sample assets")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for name in ("lights", "overlap", "objects"):
        value = getattr(options, name)
        if value is not None and not 0 < value < math.inf:
            parser.error(f"--{name} must be positive")
    if options.scene == "sponza" and not (options.sponza and options.sponza.is_file()):
        parser.error("--sponza must name Sponza.gltf")
    return options


def main() -> None:
    options = parse_arguments()
    scene = SCENES[options.scene](Random(options.seed), options)
    scene.overlap = options.overlap or scene.overlap
    scene.sun = Heading(math.radians(15), math.radians(-62)) if options.sun else None
    write_scene(options.output, scene, scene.lamp or fit_lamp(scene))


if __name__ == "__main__":
    main()
