"""Khronos's glTF sample of Crytek's Sponza, with lights and a camera added. The model is not part of Tessera."""

import json
import math
import struct
from pathlib import Path
from random import Random
from typing import Any

from .model import Asset, Instance, Json, Mesh, Scene, scatter_lights
from .parts import STONE
from .vectors import Heading


def read_accessor(document: Json, binary: bytes, index: int, layout: str) -> list[Any]:
    accessor = document["accessors"][index]
    view = document["bufferViews"][accessor["bufferView"]]
    start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
    stride = view.get("byteStride", struct.calcsize(layout))
    return [struct.unpack_from(layout, binary, start + i * stride) for i in range(accessor["count"])]


def read_asset(path: Path) -> Asset:
    """Reads a .gltf file shaped like the sample: one node, one buffer, float positions and 16-bit indices."""
    document = json.loads(path.read_bytes())
    (node,), (buffer,) = document["nodes"], document["buffers"]
    binary = (path.parent / buffer["uri"]).read_bytes()

    instances = []
    for primitive in document["meshes"][node["mesh"]]["primitives"]:
        mesh = Mesh("sponza", STONE, read_accessor(document, binary, primitive["attributes"]["POSITION"], "<3f"))
        indices = [index for (index,) in read_accessor(document, binary, primitive["indices"], "<H")]
        mesh.triangles = list(zip(indices[0::3], indices[1::3], indices[2::3]))
        instances.append(Instance(mesh, scale=node["scale"][0]))

    for image in document["images"]:
        file = path.parent / image.pop("uri")
        data = file.read_bytes()
        image |= {
            "bufferView": len(document["bufferViews"]),
            "mimeType": f"image/{file.suffix[1:].replace('jpg', 'jpeg')}",
        }
        document["bufferViews"].append({"buffer": 0, "byteOffset": len(binary), "byteLength": len(data)})
        binary += data + bytes(-len(data) % 4)
    kept = ("accessors", "bufferViews", "images", "materials", "meshes", "nodes", "samplers", "textures")
    return Asset({name: document[name] for name in kept}, binary, instances)


def sponza(rng: Random, light_count: int, path: Path) -> Scene:
    scene = Scene((-9.0, 1.8, -0.3), Heading(-math.pi / 2, math.atan2(1.2, 18)), z_far=40.0, asset=read_asset(path))
    scene.brightness = 4.0
    scene.lights = scatter_lights(rng, light_count, (-12.0, 0.0, -5.5), (11.0, 11.0, 5.0))
    return scene
