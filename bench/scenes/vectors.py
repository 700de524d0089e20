"""Vectors and headings as plain tuples."""

import math
from collections.abc import Sequence
from typing import NamedTuple

Vec = tuple[float, float, float]
Quat = tuple[float, float, float, float]

ORIGIN: Vec = (0.0, 0.0, 0.0)


def add(a: Vec, b: Vec) -> Vec:
    return (a[0] + b[0], a[1] + b[1], a[2] + b[2])


def sub(a: Vec, b: Vec) -> Vec:
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


def mul(a: Vec, k: float) -> Vec:
    return (a[0] * k, a[1] * k, a[2] * k)


def dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vec, b: Vec) -> Vec:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def unit(a: Vec) -> Vec:
    return mul(a, 1 / math.sqrt(dot(a, a)))


def rounded(values: Sequence[float], digits: int = 4) -> list[float]:
    return [round(value, digits) + 0.0 for value in values]


class Heading(NamedTuple):
    """Turns -Z upwards by `pitch`, then to the left by `yaw` (radians)."""

    yaw: float = 0.0
    pitch: float = 0.0

    def forward(self) -> Vec:
        level = math.cos(self.pitch)
        return (-math.sin(self.yaw) * level, math.sin(self.pitch), -math.cos(self.yaw) * level)

    def right(self) -> Vec:
        return (math.cos(self.yaw), 0.0, -math.sin(self.yaw))

    def quaternion(self) -> Quat:
        sy, cy = math.sin(self.yaw / 2), math.cos(self.yaw / 2)
        sp, cp = math.sin(self.pitch / 2), math.cos(self.pitch / 2)
        return (cy * sp, sy * cp, -sy * sp, cy * cp)
