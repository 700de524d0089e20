"""What a scene is made of."""

from __future__ import annotations

import colorsys
import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from .vectors import ORIGIN, Heading, Vec, add, cross, mul, sub, unit

Json = dict[str, Any]

ASPECT = 16 / 9
Y_FOV = math.radians(60)
Z_NEAR = 0.1


class Material(NamedTuple):
    name: str
    colour: Vec
    roughness: float
    metallic: float = 0.0
    opacity: float = 1.0  # below 1 the surface is blended
    cutout: bytes = b""  # a PNG whose alpha masks the surface, which then has two sides


@dataclass(eq=False)
class Mesh:
    """Indexed counter-clockwise triangles of one material."""

    name: str
    material: Material
    positions: list[Vec] = field(default_factory=list)
    normals: list[Vec] = field(default_factory=list)
    uvs: list[tuple[float, float]] = field(default_factory=list)
    triangles: list[tuple[int, int, int]] = field(default_factory=list)

    def surface(self, columns: int, rows: int, point: Callable[[float, float], Vec]) -> Mesh:
        """Adds a smooth patch over the unit square, facing along d(point)/du x d(point)/dv."""
        first, step = len(self.positions), 1e-4
        for row, column in itertools.product(range(rows + 1), range(columns + 1)):
            u, v = column / columns, row / rows
            along_u = sub(point(u + step, v), point(u - step, v))
            along_v = sub(point(u, v + step), point(u, v - step))
            self.positions.append(point(u, v))
            self.normals.append(unit(cross(along_u, along_v)))
            self.uvs.append((u, v))
        for row, column in itertools.product(range(rows), range(columns)):
            low = first + row * (columns + 1) + column
            high = low + columns + 1
            self.triangles += [(low, low + 1, high + 1), (low, high + 1, high)]
        return self

    def rectangle(self, corner: Vec, side_u: Vec, side_v: Vec, columns: int = 1, rows: int = 1) -> Mesh:
        return self.surface(columns, rows, lambda u, v: add(corner, add(mul(side_u, u), mul(side_v, v))))

    def box(self, low: Vec, high: Vec) -> Mesh:
        width, height, depth = sub(high, low)
        x, y, z = (width, 0.0, 0.0), (0.0, height, 0.0), (0.0, 0.0, depth)
        for u, v, across in ((x, y, z), (y, z, x), (z, x, y)):
            self.rectangle(low, v, u).rectangle(add(low, across), u, v)
        return self

    def lathe(self, sides: int, rings: int, height: float, radius: Callable[[float, float], float]) -> Mesh:
        """Adds an upright tube; `radius` takes the angle and the fraction of the height."""

        def point(u: float, v: float) -> Vec:
            angle = math.tau * u
            r = radius(angle, v)
            return (r * math.sin(angle), height * v, r * math.cos(angle))

        return self.surface(sides, rings, point)


@dataclass
class Instance:
    mesh: Mesh
    position: Vec = ORIGIN
    yaw: float = 0.0
    scale: float = 1.0
    occluder: tuple[Vec, Vec] | None = None  # corners of a box that the mesh fills, in mesh space

    def world_positions(self) -> list[Vec]:
        c, s = math.cos(self.yaw) * self.scale, math.sin(self.yaw) * self.scale
        return [add(self.position, (c * x + s * z, self.scale * y, c * z - s * x)) for x, y, z in self.mesh.positions]


@dataclass
class Light:
    position: Vec
    colour: Vec
    spot: Heading | None  # None for a point light


class Lamp(NamedTuple):
    """What all the lights of a scene have in common."""

    range: float
    intensity: float


class Asset(NamedTuple):
    """An existing glTF file, with all its data in one buffer."""

    arrays: dict[str, list[Json]]
    binary: bytes
    instances: list[Instance]  # its geometry, to find what the camera sees


@dataclass
class Scene:
    eye: Vec
    heading: Heading
    z_far: float
    structure: list[Instance] = field(default_factory=list)  # the surfaces that the lights' range is fitted to
    props: list[Instance] = field(default_factory=list)
    lights: list[Light] = field(default_factory=list)
    sun: Heading | None = None  # the way that it shines
    asset: Asset | None = None
    cone: tuple[float, float] = (math.radians(25), math.radians(40))  # the spots' inner and outer angles
    overlap: float = 8.0  # how many lights reach the average visible point
    brightness: float = 2.0
    lamp: Lamp | None = None  # instead of one fitted to the overlap and the brightness


def make_light(rng: Random, index: int, position: Vec, max_pitch: float) -> Light:
    """Every fourth light is a spot, aimed between straight down and `max_pitch`."""
    colour = colorsys.hsv_to_rgb(rng.random(), rng.uniform(0.4, 0.9), 1.0)
    aim = Heading(rng.uniform(0, math.tau), math.asin(rng.uniform(-1, math.sin(max_pitch))))
    return Light(position, colour, aim if index % 4 == 3 else None)


def scatter_lights(rng: Random, count: int, low: Vec, high: Vec) -> list[Light]:
    """Lights anywhere in a box, whose spots point anywhere."""

    def position() -> Vec:
        return (rng.uniform(low[0], high[0]), rng.uniform(low[1], high[1]), rng.uniform(low[2], high[2]))

    return [make_light(rng, index, position(), max_pitch=math.pi / 2) for index in range(count)]
