"""The city, which stresses occlusion culling: square blocks, each a ring of eight buildings around a courtyard."""

import itertools
import math
from random import Random

from .model import Instance, Material, Mesh, Scene, make_light
from .parts import ASPHALT, PLASTER, STONE, prop_meshes
from .vectors import ORIGIN, Heading, Vec, add

BLOCKS, LOT, STREET = 12, 9.0, 9.0
PITCH = 3 * LOT + STREET
CITY = BLOCKS * PITCH  # the city covers X from 0 to CITY and Z from 0 to -CITY
FLOOR_HEIGHT, LAMP_HEIGHT = 3.0, 5.0

FACADES = [STONE, PLASTER, Material("brick", (0.55, 0.3, 0.22), 0.85)]


def building(floors: int, material: Material) -> tuple[Mesh, tuple[Vec, Vec]]:
    """A block with a ledge on each floor and pilasters, and the box that it fills."""
    half, height = LOT / 2, floors * FLOOR_HEIGHT
    body = ((-half, 0.0, -half), (half, height, half))
    mesh = Mesh(f"building{floors}", material).box(*body)
    for floor in range(1, floors + 1):
        top = floor * FLOOR_HEIGHT + 0.01 * floors
        mesh.box((-half - 0.2, top - 0.3, -half - 0.2), (half + 0.2, top, half + 0.2))
    for offset in (-LOT / 3, 0.0, LOT / 3):
        mesh.box((offset - 0.25, 0.0, -half - 0.12), (offset + 0.25, height, half + 0.12))
        mesh.box((-half - 0.12, 0.0, offset - 0.25), (half + 0.12, height, offset + 0.25))
    return mesh, body


def is_open_ground(x: float, z: float, margin: float) -> bool:
    """Whether a point is in a street or a courtyard, and at least `margin` from the walls."""
    from_block_centre = max(abs(x % PITCH - PITCH / 2), abs(z % PITCH - PITCH / 2))
    return not LOT / 2 - margin <= from_block_centre <= 1.5 * LOT + margin


def prop_sites(rng: Random, count: int) -> tuple[list[Vec], float]:
    """Picks cells of a grid over the open ground; returns their centres and the cells' size."""
    cell = CITY / math.sqrt(4 * max(count, 1000))
    while True:
        steps = [(i + 0.5) * cell for i in range(int(CITY / cell))]
        sites = [(x, 0.0, -z) for z in steps for x in steps if is_open_ground(x, z, 0.5)]
        if len(sites) >= count:
            return sorted(sites, key=lambda _: rng.random())[:count], cell
        cell *= 0.95


def city(rng: Random, prop_count: int, light_count: int, indoor_count: int) -> Scene:
    """The props stand in the streets and courtyards. Those indoors are never visible, and change nothing else."""
    eye = (CITY / 2 - 1.0, 2.5, -2.0)
    scene = Scene(eye, Heading(math.radians(-8), math.radians(2)), z_far=CITY + 30, overlap=3.0, brightness=0.4)
    ground = Mesh("ground", ASPHALT).rectangle(ORIGIN, (CITY, 0.0, 0.0), (0.0, 0.0, -CITY), 48, 48)
    scene.structure.append(Instance(ground))

    buildings = [building(floors, FACADES[floors % 3]) for floors in range(4, 10)]
    for row, column, i, j in itertools.product(range(BLOCKS), range(BLOCKS), (-1, 0, 1), (-1, 0, 1)):
        if i or j:
            mesh, body = buildings[int(rng.random() * len(buildings))]
            position = ((column + 0.5) * PITCH + i * LOT, 0.0, -(row + 0.5) * PITCH + j * LOT)
            scene.structure.append(Instance(mesh, position, occluder=body))

    for index in range(light_count):
        along = (index + 0.5) / light_count * 2 * (BLOCKS - 1)  # the inner streets, laid end to end
        street, distance = int(along), along % 1 * CITY
        across = (street // 2 + 1) * PITCH + (-1) ** index * (STREET / 2 - 1.5)
        x, z = (across, distance) if street % 2 else (distance, across)
        scene.lights.append(make_light(rng, index, (x, LAMP_HEIGHT, -z), max_pitch=math.radians(-70)))

    props = prop_meshes(rng)
    sites, cell = prop_sites(rng, prop_count)
    scale = min(1.0, cell / 0.8)
    slack = min(0.15, cell / 2 - 0.35 * scale)
    for site in sites:
        position = add(site, (rng.uniform(-slack, slack), 0.0, rng.uniform(-slack, slack)))
        mesh = props[int(rng.random() * len(props))]
        scene.props.append(Instance(mesh, position, rng.uniform(0, math.tau), scale))

    houses = [(instance.position, instance.occluder[1][1]) for instance in scene.structure if instance.occluder]
    for index in range(indoor_count):
        (x, _, z), height = houses[index % len(houses)]
        level, room = FLOOR_HEIGHT * int(rng.random() * height / FLOOR_HEIGHT), LOT / 2 - 1.0
        position = (x + rng.uniform(-room, room), level, z + rng.uniform(-room, room))
        scene.props.append(Instance(props[int(rng.random() * len(props))], position, scale=scale))
    return scene
