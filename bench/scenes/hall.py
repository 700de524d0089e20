"""The hall, which stresses light culling: a nave along Z between two storeys of arcaded aisles."""

import itertools
import math
from random import Random

from .model import ASPECT, Y_FOV, Instance, Material, Mesh, Scene, scatter_lights
from .parts import BRONZE, CLOTHS, MARBLE, PLASTER, STONE, vessel_mesh
from .vectors import ORIGIN, Heading, Vec, add, cross, mul

BAYS, BAY, STOREY = 9, 4.0, 6.0
NAVE, AISLE = 4.0, 8.0  # distances from the centre line to the columns and to the walls
COLUMN_HEIGHT, ARCH_RADIUS, ARCADE_DEPTH = 3.8, 1.65, 0.7

GLASSES = [
    Material("blue_glass", (0.55, 0.75, 0.9), 0.15, opacity=0.3),
    Material("amber_glass", (0.9, 0.7, 0.35), 0.15, opacity=0.3),
    Material("green_glass", (0.5, 0.85, 0.6), 0.15, opacity=0.3),
]


def column_mesh() -> Mesh:
    def radius(angle: float, v: float) -> float:
        flare = 0.14 * abs(2 * v - 1) ** 10
        return 0.3 - 0.04 * v + flare + 0.012 * math.cos(16 * angle)

    mesh = Mesh("column", STONE).lathe(64, 24, COLUMN_HEIGHT, radius)
    for bottom in (0.0, COLUMN_HEIGHT - 0.15):
        mesh.box((-0.48, bottom, -0.48), (0.48, bottom + 0.15, 0.48))
    return mesh


def arch_mesh() -> Mesh:
    """One bay of an arcade, spanning Z, from the top of the columns to the ceiling."""
    half, rise = ARCADE_DEPTH / 2, STOREY - COLUMN_HEIGHT

    def curve(u: float, x: float, radius: float = ARCH_RADIUS) -> Vec:
        return (x, radius * math.sin(math.pi * u), radius * math.cos(math.pi * u))

    def add_face(side: int) -> None:
        def wall(u: float, v: float) -> Vec:
            z = side * ARCH_RADIUS * (1 - 2 * u)
            y = math.sqrt(max(0.0, ARCH_RADIUS**2 - z**2))
            return (side * half, y + (rise - y) * v, z)

        def moulding(u: float, v: float) -> Vec:
            x = side * (half + 0.08 * math.sin(math.pi * v))
            return curve(0.5 + side * (u - 0.5), x, ARCH_RADIUS + 0.1 - 0.1 * math.cos(math.pi * v))

        mesh.surface(32, 2, wall).surface(32, 8, moulding)

    mesh = Mesh("arch", STONE).surface(32, 4, lambda u, v: curve(u, ARCADE_DEPTH * v - half))
    add_face(1)
    add_face(-1)
    mesh.box((-half, 0.0, ARCH_RADIUS), (half, rise, BAY / 2))
    return mesh.box((-half, 0.0, -BAY / 2), (half, rise, -ARCH_RADIUS))


def banner_mesh(cloth: Material) -> Mesh:
    """Cloth hanging from the origin, with a front and a back."""

    def point(u: float, v: float, z: float) -> Vec:
        fold = 0.12 * (1.2 - v) * math.sin(14 * u + 3 * v)
        return (1.6 * (u - 0.5), 4.2 * (v - 1), z + fold)

    mesh = Mesh(f"{cloth.name}_banner", cloth).surface(28, 24, lambda u, v: point(u, v, 0.005))
    return mesh.surface(28, 24, lambda u, v: point(1 - u, v, -0.005))


def hall(rng: Random, light_count: int) -> Scene:
    length, width, height = BAYS * BAY, 2 * AISLE, 2 * STOREY
    scene = Scene(eye=(-1.5, 2.2, -1.0), heading=Heading(math.radians(-12), math.radians(10)), z_far=38.0)

    near, far = (-AISLE, 0.0, 0.0), (AISLE, height, -length)
    x, y, z = (width, 0.0, 0.0), (0.0, height, 0.0), (0.0, 0.0, -length)
    floor = Mesh("floor", MARBLE).rectangle(near, x, z, 16, 36)
    walls = Mesh("walls", PLASTER).rectangle(near, z, y, 36, 12).rectangle(near, y, x, 12, 16)
    walls.rectangle(far, mul(y, -1), mul(z, -1), 12, 36).rectangle(far, mul(x, -1), mul(y, -1), 16, 12)
    walls.rectangle(far, mul(z, -1), mul(x, -1), 36, 16)
    galleries = Mesh("galleries", PLASTER)
    galleries.box((NAVE - 0.5, STOREY - 0.25, -length), (AISLE, STOREY + 0.01, 0.0))
    galleries.box((-AISLE, STOREY - 0.25, -length), (0.5 - NAVE, STOREY + 0.01, 0.0))
    scene.structure += [Instance(floor), Instance(walls), Instance(galleries)]

    column, arch, urn = column_mesh(), arch_mesh(), vessel_mesh("urn", BRONZE, rng, 32, 28)
    banners = [banner_mesh(cloth) for cloth in CLOTHS]
    for side, bay in itertools.product((-1, 1), range(BAYS + 1)):
        start, middle = -bay * BAY, -(bay + 0.5) * BAY
        for level in (0.0, STOREY):
            scene.structure.append(Instance(column, (side * NAVE, level, start)))
            if bay < BAYS:
                scene.structure.append(Instance(arch, (side * NAVE, level + COLUMN_HEIGHT, middle)))
        if bay < BAYS and bay % 2 == 0:
            scene.structure.append(Instance(urn, (side * (NAVE - 1), 0.0, middle)))
        if 1 < bay < BAYS:
            scene.structure.append(Instance(banners[(bay + side) % 3], (side * (NAVE - 1.4), height - 1.5, start)))

    scene.lights = scatter_lights(rng, light_count, (-AISLE, 0.0, -length), (AISLE, height, 0.0))
    return scene


def hall_with_glass(rng: Random, light_count: int) -> Scene:
    """Eight panes face the camera and cover the middle quarter of the picture."""
    scene, distance = hall(rng, light_count), 4.0
    forward, right = scene.heading.forward(), scene.heading.right()
    height = distance * math.tan(Y_FOV / 2)
    across, upward = mul(right, height * ASPECT / 4), mul(cross(right, forward), height / 2)
    pane = Mesh("pane", GLASSES[0]).rectangle(ORIGIN, across, upward)
    centre = add(scene.eye, mul(forward, distance))
    for column, row in itertools.product(range(-2, 2), range(-1, 1)):
        scene.props.append(Instance(pane, add(centre, add(mul(across, column), mul(upward, row)))))
    return scene


def hall_with_much_glass(rng: Random, light_count: int) -> Scene:
    """Each bay has a screen of panes across the nave with half of them missing, and glass urns."""
    scene = hall(rng, light_count)
    panes = [Mesh("pane", glass).rectangle(ORIGIN, (1.7, 0.0, 0.0), (0.0, 1.9, 0.0)) for glass in GLASSES]
    urns = [vessel_mesh("glass_urn", glass, rng, 32, 28) for glass in GLASSES]
    for bay, column in itertools.product(range(1, BAYS), range(-2, 2)):
        scene.props.append(Instance(urns[column % 3], (1.75 * column + 0.9, 0.0, 1 - bay * BAY), scale=1.5))
        for row in range(5):
            if rng.random() < 0.5:
                position = (1.75 * column, 2.0 * row, -0.3 - bay * BAY)
                scene.props.append(Instance(panes[(bay + row + column) % 3], position))
    return scene
