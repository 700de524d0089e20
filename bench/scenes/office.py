"""An office block as exporters write one: its lamps have no range, and nearly all are behind a wall."""

import itertools
import math
from random import Random

from .model import Instance, Lamp, Light, Material, Mesh, Scene
from .parts import BRONZE, MARBLE, PLASTER, vessel_mesh
from .vectors import Heading

ROOM, STOREY, SLAB, WALL = 12.0, 3.2, 0.2, 0.15
LAMPS_ALONG_ROOM = 4
WOOD = Material("wood", (0.5, 0.35, 0.2), 0.6)
PLASTIC = Material("plastic", (0.08, 0.08, 0.09), 0.5)


def wall_pieces(doors: tuple[float, ...]) -> list[Mesh]:
    """One side of a room, along x. Each piece is an object of its own, as in a modelling program."""
    edges = [0.0, *(x for door in doors for x in (door, door + 1.1)), ROOM]
    return [
        Mesh("wall", PLASTER).box((start, 2.1 * (index % 2), -WALL / 2), (end, STOREY - SLAB / 2, WALL / 2))
        for index, (start, end) in enumerate(itertools.pairwise(edges))
    ]


def desk_parts() -> list[Mesh]:
    parts = [Mesh("desk", WOOD).box((-0.8, 0.72, -0.4), (0.8, 0.76, 0.4))]
    parts.append(Mesh("screen", PLASTIC).box((-0.3, 0.76, -0.25), (0.3, 1.15, -0.2)))
    for x, z in itertools.product((-0.75, 0.7), (-0.35, 0.3)):
        parts.append(Mesh("leg", PLASTIC).box((x, 0.0, z), (x + 0.05, 0.72, z + 0.05)))
    return parts


def office(rng: Random, light_count: int) -> Scene:
    """Rooms of 16 lamps and 9 desks, joined by open doors. The building grows with the number of lamps."""
    room_count = math.ceil(light_count / LAMPS_ALONG_ROOM**2)
    storeys = round(room_count ** (1 / 3))
    side = math.ceil(math.sqrt(room_count / storeys))
    eye = (0.8, storeys // 2 * STOREY + 1.6, 0.7)
    scene = Scene(eye, Heading(math.radians(-150), math.radians(-3)), 2 * side * ROOM, lamp=Lamp(math.inf, 2.0))

    slab = Mesh("slab", MARBLE).box((0.0, -SLAB, 0.0), (side * ROOM, 0.0, side * ROOM))
    scene.structure += [Instance(slab, (0.0, storey * STOREY, 0.0)) for storey in range(storeys + 1)]
    outer, inner = wall_pieces(()), wall_pieces((1.0, 7.0))
    for storey, line, room in itertools.product(range(storeys), range(side + 1), range(side)):
        for piece in outer if line in (0, side) else inner:
            scene.structure.append(Instance(piece, (room * ROOM, storey * STOREY, line * ROOM)))
            scene.structure.append(Instance(piece, (line * ROOM, storey * STOREY, room * ROOM), -math.pi / 2))

    desk, urn = desk_parts(), vessel_mesh("urn", BRONZE, rng, 48, 32)
    for storey, column, row in itertools.product(range(storeys), range(side), range(side)):
        floor = storey * STOREY
        for across, along in itertools.product(range(3), repeat=2):
            place = (column * ROOM + 3 * (across + 1), floor, row * ROOM + 3 * (along + 1))
            yaw = rng.uniform(-0.3, 0.3)
            scene.props += [Instance(part, place, yaw) for part in desk]
        scene.props.append(Instance(urn, (column * ROOM + rng.uniform(3, 6), floor, row * ROOM + 10.8)))
        for across, along in itertools.product(range(LAMPS_ALONG_ROOM), repeat=2):
            x, z = (ROOM * (i + rng.uniform(0.4, 0.6)) / LAMPS_ALONG_ROOM for i in (across, along))
            colour = (1.0, rng.uniform(0.8, 1.0), rng.uniform(0.6, 1.0))
            scene.lights.append(Light((column * ROOM + x, floor + 2.6, row * ROOM + z), colour, None))
    del scene.lights[light_count:]
    return scene
