"""Fits the lights' range to the surfaces that the camera sees."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator

from .model import ASPECT, Y_FOV, Z_NEAR, Lamp, Scene
from .vectors import Vec, add, cross, dot, mul, sub


class DepthImage:
    """The scene's structure, without its props, rasterised from its camera."""

    def __init__(self, scene: Scene, width: int) -> None:
        self.eye, self.forward, self.right = scene.eye, scene.heading.forward(), scene.heading.right()
        self.up = cross(self.right, self.forward)
        self.width, self.height = width, round(width / ASPECT)
        self.focal = self.height / 2 / math.tan(Y_FOV / 2)
        self.inverse_depth = [[0.0] * self.width for _ in range(self.height)]
        for instance in scene.structure + (scene.asset.instances if scene.asset else []):
            points = [self.to_view(position) for position in instance.world_positions()]
            for triangle in instance.mesh.triangles:
                corners = [self.to_screen(point) for point in self.clip([points[i] for i in triangle])]
                for i in range(2, len(corners)):
                    self.fill(corners[0], corners[i - 1], corners[i])

    def to_view(self, position: Vec) -> Vec:
        offset = sub(position, self.eye)
        return (dot(offset, self.right), dot(offset, self.up), dot(offset, self.forward))

    def to_screen(self, point: Vec) -> Vec:
        x, y, z = point
        return (self.width / 2 + self.focal * x / z, self.height / 2 + self.focal * y / z, 1 / z)

    @staticmethod
    def clip(corners: list[Vec]) -> Iterator[Vec]:
        for a, b in zip(corners, corners[1:] + corners[:1]):
            if a[2] >= Z_NEAR:
                yield a
            if (a[2] >= Z_NEAR) != (b[2] >= Z_NEAR):
                yield add(a, mul(sub(b, a), (Z_NEAR - a[2]) / (b[2] - a[2])))

    def fill(self, a: Vec, b: Vec, c: Vec) -> None:
        (ux, uy, uz), (vx, vy, vz) = sub(b, a), sub(c, a)
        area = ux * vy - uy * vx
        if area <= 0:
            return
        xs, ys = (a[0], b[0], c[0]), (a[1], b[1], c[1])
        for row in range(max(0, round(min(ys))), min(self.height, round(max(ys)))):
            line, y = self.inverse_depth[row], row + 0.5 - a[1]
            for column in range(max(0, round(min(xs))), min(self.width, round(max(xs)))):
                x = column + 0.5 - a[0]
                u, v = (x * vy - y * vx) / area, (ux * y - uy * x) / area
                if u >= 0 and v >= 0 and u + v <= 1:
                    line[column] = max(line[column], a[2] + u * uz + v * vz)

    def surface_points(self, stride: int) -> Iterator[Vec]:
        for row, column in itertools.product(range(0, self.height, stride), range(0, self.width, stride)):
            if inverse := self.inverse_depth[row][column]:
                x, y = (column + 0.5 - self.width / 2) / self.focal, (row + 0.5 - self.height / 2) / self.focal
                ray = add(self.forward, add(mul(self.right, x), mul(self.up, y)))
                yield add(self.eye, mul(ray, 1 / inverse))


def reach_distances(points: list[Vec], scene: Scene, limit: float) -> Iterator[float]:
    """The distance from each point to each light within `limit` that shines its way."""

    def cell(position: Vec) -> tuple[int, ...]:
        return tuple(math.floor(value / limit) for value in position)

    grid: dict[tuple[int, ...], list[tuple[Vec, Vec | None]]] = defaultdict(list)
    for light in scene.lights:
        grid[cell(light.position)].append((light.position, light.spot.forward() if light.spot else None))
    for point in points:
        for key in itertools.product(*((i - 1, i, i + 1) for i in cell(point))):
            for position, axis in grid.get(key, ()):
                distance = math.dist(point, position)
                in_cone = axis is None or dot(sub(point, position), axis) >= distance * math.cos(scene.cone[1])
                if distance < limit and in_cone:
                    yield distance


def fit_lamp(scene: Scene) -> Lamp:
    """The lamp with which the scene's overlap of lights reaches the average visible point."""
    points = list(DepthImage(scene, width=480).surface_points(stride=6))
    wanted, limit = math.ceil(scene.overlap * len(points)), 0.25
    while True:
        distances = sorted(reach_distances(points, scene, limit))[:wanted]
        if len(distances) == wanted or limit > 2 * scene.z_far:
            reach = max(distances, default=scene.z_far)
            # Irradiance goes as overlap * intensity / range^2, so this keeps the picture's brightness constant.
            return Lamp(reach, scene.brightness * reach**2 / scene.overlap)
        limit *= 1.5
