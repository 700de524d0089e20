"""Materials and meshes that several scenes use."""

import math
from random import Random

from .model import Material, Mesh

STONE = Material("stone", (0.66, 0.62, 0.55), 0.75)
PLASTER = Material("plaster", (0.7, 0.68, 0.64), 0.9)
MARBLE = Material("marble", (0.5, 0.5, 0.52), 0.3)
BRONZE = Material("bronze", (0.85, 0.6, 0.3), 0.4, 1.0)
ASPHALT = Material("asphalt", (0.3, 0.3, 0.32), 0.6)
CLOTHS = [
    Material("red_cloth", (0.65, 0.1, 0.08), 0.95),
    Material("green_cloth", (0.12, 0.5, 0.16), 0.95),
    Material("blue_cloth", (0.12, 0.2, 0.65), 0.95),
]


def vessel_mesh(name: str, material: Material, rng: Random, sides: int, rings: int) -> Mesh:
    """A ribbed urn that is nearly closed at the top and stays within 0.35 m of its axis."""
    height, waves, phase = rng.uniform(0.6, 1.3), rng.uniform(4, 14), rng.uniform(0, math.tau)
    ribs = int(rng.uniform(3, 8))

    def radius(angle: float, v: float) -> float:
        return (0.24 + 0.07 * math.sin(waves * v + phase)) * (1.002 - v**12) * (1 + 0.1 * math.cos(ribs * angle))

    return Mesh(name, material).lathe(sides, rings, height, radius)


def prop_meshes(rng: Random) -> list[Mesh]:
    """24 urns of 1,056 to 1,856 triangles."""
    materials = [STONE, MARBLE, BRONZE, *CLOTHS]
    return [vessel_mesh(f"prop{i}", materials[i % 6], rng, 24 + 4 * (i % 3), 22 + i // 3) for i in range(24)]
