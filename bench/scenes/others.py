"""Scenes of other shapes, which keep the renderer from being tuned to the hall and the city."""

import itertools
import math
import struct
import zlib
from random import Random

from .model import Instance, Lamp, Light, Material, Mesh, Scene, make_light, scatter_lights
from .parts import ASPHALT, BRONZE, MARBLE, PLASTER, STONE, prop_meshes, vessel_mesh
from .vectors import Heading, Vec, add, cross, mul, sub


def small_model(rng: Random) -> Scene:
    """One urn on a plinth, and one light: the cost of a frame with next to nothing in it."""
    scene = Scene((0.0, 1.1, 2.0), Heading(0.0, math.radians(-15)), z_far=10.0, lamp=Lamp(8.0, 12.0))
    scene.structure.append(Instance(vessel_mesh("urn", BRONZE, rng, 96, 64)))
    scene.structure.append(Instance(Mesh("plinth", MARBLE).box((-0.6, -0.2, -0.6), (0.6, 0.0, 0.6))))
    scene.lights.append(Light((1.0, 1.6, 1.4), (1.0, 1.0, 1.0), None))
    return scene


def lattice() -> Scene:
    """5,000 blended boxes, 25 by 20 by 10, under one light: up to a dozen transparent layers on a pixel."""
    scene = Scene((9.0, 6.0, 30.0), Heading(math.radians(17), math.radians(-11)), z_far=60.0, lamp=Lamp(80.0, 900.0))
    tints = (0.9, 0.3, 0.2), (0.3, 0.8, 0.3), (0.2, 0.4, 0.9)
    materials = [Material(f"tint{index}", tint, 0.4, opacity=0.4) for index, tint in enumerate(tints)]
    boxes = [Mesh(material.name, material).box((-0.3, -0.3, -0.3), (0.3, 0.3, 0.3)) for material in materials]
    for x, y, z in itertools.product(range(25), range(20), range(10)):
        scene.props.append(Instance(boxes[(x + y + z) % len(boxes)], (x - 12.0, y - 9.5, z - 4.5)))
    scene.lights.append(Light((14.0, 16.0, 24.0), (1.0, 1.0, 1.0), None))
    return scene


def ground(material: Material, half_width: float, half_depth: float) -> Instance:
    corner = (-half_width, 0.0, half_depth)
    sides = (2 * half_width, 0.0, 0.0), (0.0, 0.0, -2 * half_depth)
    return Instance(Mesh("ground", material).rectangle(corner, *sides, 32, 32))


def from_above(rng: Random, light_count: int) -> Scene:
    """3,600 props on open ground, all in view and none hidden: occlusion culling can only lose time."""
    scene = Scene((0.0, 41.0, 0.0), Heading(0.0, -math.pi / 2), z_far=50.0)
    scene.structure.append(ground(ASPHALT, 43.0, 25.0))
    props = prop_meshes(rng)
    for column, row in itertools.product(range(80), range(45)):
        position = (column - 39.5, 0.0, row - 22.0)
        scene.props.append(Instance(props[int(rng.random() * len(props))], position, rng.uniform(0, math.tau)))
    scene.lights = scatter_lights(rng, light_count, (-43.0, 1.5, -25.0), (43.0, 3.0, 25.0))
    return scene


def corridor(rng: Random, light_count: int) -> Scene:
    """Long, narrow spots that slant along 200 m of corridor, where a bounding sphere is a poor fit for a cone."""
    length, half_width, height = 200.0, 2.0, 3.5
    scene = Scene((0.4, 1.7, -12.0), Heading(math.radians(4)), z_far=length + 5, lamp=Lamp(15.0, 40.0))
    scene.cone = (math.radians(4), math.radians(8))

    low, high = (-half_width, 0.0, 0.0), (half_width, height, -length)
    x, y, z = (2 * half_width, 0.0, 0.0), (0.0, height, 0.0), (0.0, 0.0, -length)
    walls = Mesh("walls", PLASTER).rectangle(low, z, y, 100, 2).rectangle(high, mul(y, -1), mul(z, -1), 2, 100)
    walls.rectangle(high, mul(z, -1), mul(x, -1), 100, 2).rectangle(high, mul(x, -1), mul(y, -1))
    scene.structure += [Instance(walls), Instance(Mesh("floor", MARBLE).rectangle(low, x, z, 2, 100))]
    rib = Mesh("rib", STONE).box((-half_width, height - 0.3, -0.2), (half_width, height, 0.2))
    for left in (-half_width, half_width - 0.25):
        rib.box((left, 0.0, -0.2), (left + 0.25, height - 0.3, 0.2))
    scene.structure += [Instance(rib, (0.0, 0.0, -float(distance))) for distance in range(4, int(length), 4)]

    for index in range(light_count):
        position = (rng.uniform(-1.5, 1.5), height - 0.4, -length * (index + 0.5) / light_count)
        light = make_light(rng, index, position, max_pitch=0.0)
        light.spot = Heading(math.pi * (index % 2) + rng.uniform(-0.6, 0.6), rng.uniform(-1.0, -0.15))
        scene.lights.append(light)
    return scene


def encode_png(size: int, rgba: bytes) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    stride = 4 * size
    rows = b"".join(b"\0" + rgba[start : start + stride] for start in range(0, len(rgba), stride))
    header = struct.pack(">2I5B", size, size, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def leaves_png(rng: Random, size: int = 256) -> bytes:
    """Pointed leaves that cover about half of a square."""
    pixels = bytearray(bytes((110, 160, 70, 0)) * (size * size))
    reach = size // 9
    for _ in range(48):
        centre_x, centre_y = (int(rng.uniform(reach, size - reach)) for _ in range(2))
        angle, shade = rng.uniform(0, math.pi), rng.uniform(0.7, 1.3)
        colour = bytes((int(110 * shade), int(160 * shade), int(70 * shade), 255))
        for x, y in itertools.product(range(-reach, reach), repeat=2):
            along = (x * math.cos(angle) + y * math.sin(angle)) / reach
            across = (y * math.cos(angle) - x * math.sin(angle)) / reach
            if abs(across) < 0.42 * (1 - along**2):
                start = 4 * ((centre_y + y) * size + centre_x + x)
                pixels[start : start + 4] = colour
    return encode_png(size, bytes(pixels))


def leaf_cloud(rng: Random, material: Material, centre: Vec, radius: float, cards: int) -> Mesh:
    def heading() -> Heading:
        return Heading(rng.uniform(0, math.tau), math.asin(rng.uniform(-1, 1)))

    mesh = Mesh("leaves", material)
    for _ in range(cards):
        middle, facing = add(centre, mul(heading().forward(), radius * math.sqrt(rng.random()))), heading()
        u, v = facing.right(), cross(facing.right(), facing.forward())
        mesh.rectangle(sub(middle, mul(add(u, v), 0.5)), u, v)
    return mesh


def foliage(rng: Random, light_count: int) -> Scene:
    """A wood of alpha-masked cards, where nearly every tile holds depths from near to far."""
    scene = Scene((0.0, 1.7, 29.0), Heading(0.0, math.radians(8)), z_far=80.0)
    scene.structure.append(ground(Material("soil", (0.35, 0.28, 0.2), 0.9), 40.0, 30.0))
    leaf = Material("leaves", (1.0, 1.0, 1.0), 0.55, cutout=leaves_png(rng))
    trunk = Mesh("trunk", Material("bark", (0.4, 0.3, 0.22), 0.9)).lathe(12, 4, 4.5, lambda _, v: 0.22 - 0.12 * v)
    crowns = [leaf_cloud(rng, leaf, (0.0, 4.8, 0.0), 2.2, 160) for _ in range(4)]
    bushes = [leaf_cloud(rng, leaf, (0.0, 0.4, 0.0), 0.6, 14) for _ in range(4)]
    for index in range(1600):
        position, yaw = (rng.uniform(-40, 40), 0.0, rng.uniform(-30, 26)), rng.uniform(0, math.tau)
        meshes = [trunk, crowns[index // 5 % 4]] if index % 5 == 0 else [bushes[index % 4]]
        scene.structure += [Instance(mesh, position, yaw) for mesh in meshes]
    scene.lights = scatter_lights(rng, light_count, (-40.0, 0.3, -30.0), (40.0, 7.0, 30.0))
    return scene
