"""Writes a scene, with its lights and its camera, as one .glb file."""

import json
import math
import struct
from collections import defaultdict
from pathlib import Path
from typing import Any

from .model import ASPECT, Y_FOV, Z_NEAR, Asset, Json, Lamp, Material, Mesh, Scene
from .vectors import ORIGIN, Heading, Vec, rounded

UNSIGNED_SHORT, FLOAT, ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER = 5123, 5126, 34962, 34963


class GlbWriter:
    def __init__(self, asset: Asset | None) -> None:
        self.arrays: dict[str, list[Json]] = defaultdict(list, asset.arrays if asset else {})
        self.binary = bytearray(asset.binary if asset else b"")
        self.indices: dict[Mesh | Material, int] = {}

    def append(self, array: str, item: Json) -> int:
        self.arrays[array].append(item)
        return len(self.arrays[array]) - 1

    def view(self, data: bytes, **fields: int) -> int:
        view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data), **fields}
        self.binary += data + bytes(-len(data) % 4)
        return self.append("bufferViews", view)

    def vectors(self, vectors: list[Vec]) -> int:
        data = b"".join(struct.pack("<3f", *rounded(vector, 5)) for vector in vectors)
        axes = list(zip(*struct.iter_unpack("<3f", data)))
        bounds = {"min": [min(axis) for axis in axes], "max": [max(axis) for axis in axes]}
        accessor = {"bufferView": self.view(data, target=ARRAY_BUFFER), "componentType": FLOAT, "type": "VEC3"}
        return self.append("accessors", {**accessor, "count": len(vectors), **bounds})

    def uvs(self, uvs: list[tuple[float, float]]) -> int:
        view = self.view(b"".join(struct.pack("<2f", *uv) for uv in uvs), target=ARRAY_BUFFER)
        return self.append("accessors", {"bufferView": view, "componentType": FLOAT, "type": "VEC2", "count": len(uvs)})

    def texture(self, png: bytes) -> int:
        image = self.append("images", {"bufferView": self.view(png), "mimeType": "image/png"})
        return self.append("textures", {"source": image})

    def triangles(self, triangles: list[tuple[int, int, int]]) -> int:
        data = b"".join(struct.pack("<3H", *triangle) for triangle in triangles)
        view = self.view(data, target=ELEMENT_ARRAY_BUFFER)
        accessor = {"bufferView": view, "componentType": UNSIGNED_SHORT, "type": "SCALAR"}
        return self.append("accessors", {**accessor, "count": 3 * len(triangles)})

    def material(self, material: Material) -> int:
        if material not in self.indices:
            pbr: Json = {
                "baseColorFactor": [*material.colour, material.opacity],
                "metallicFactor": material.metallic,
                "roughnessFactor": material.roughness,
            }
            fields: Json = {"name": material.name, "pbrMetallicRoughness": pbr}
            if material.opacity < 1:
                fields["alphaMode"] = "BLEND"
            if material.cutout:
                pbr["baseColorTexture"] = {"index": self.texture(material.cutout)}
                fields |= {"alphaMode": "MASK", "doubleSided": True}
            self.indices[material] = self.append("materials", fields)
        return self.indices[material]

    def mesh(self, mesh: Mesh) -> int:
        if mesh not in self.indices:
            attributes = {"POSITION": self.vectors(mesh.positions), "NORMAL": self.vectors(mesh.normals)}
            if mesh.material.cutout:
                attributes["TEXCOORD_0"] = self.uvs(mesh.uvs)
            primitive = {
                "attributes": attributes,
                "indices": self.triangles(mesh.triangles),
                "material": self.material(mesh.material),
            }
            self.indices[mesh] = self.append("meshes", {"name": mesh.name, "primitives": [primitive]})
        return self.indices[mesh]

    def node(self, name: str, position: Vec, heading: Heading, **fields: Any) -> None:
        node = {"name": f"{name}_{len(self.arrays['nodes'])}", "translation": rounded(position), **fields}
        if heading != Heading():
            node["rotation"] = rounded(heading.quaternion(), 7)
        self.append("nodes", node)

    def save(self, path: Path, **fields: Any) -> None:
        document = {
            "asset": {"version": "2.0", "generator": "make_scene.py"},
            "scene": 0,
            "scenes": [{"nodes": list(range(len(self.arrays["nodes"])))}],
            "buffers": [{"byteLength": len(self.binary)}],
            **self.arrays,
            **fields,
        }
        text = json.dumps(document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.binary), b"BIN\0") + self.binary
        partial = path.with_name(path.name + ".part")
        partial.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
        partial.replace(path)


def write_scene(path: Path, scene: Scene, lamp: Lamp) -> None:
    glb = GlbWriter(scene.asset)
    lens = {"aspectRatio": ASPECT, "yfov": Y_FOV, "znear": Z_NEAR, "zfar": scene.z_far}
    camera = glb.append("cameras", {"type": "perspective", "perspective": lens})
    glb.node("camera", scene.eye, scene.heading, camera=camera)

    for instance in scene.structure + scene.props:
        fields: Json = {"mesh": glb.mesh(instance.mesh)}
        if instance.scale != 1:
            fields["scale"] = rounded([instance.scale] * 3)
        if instance.occluder:
            fields["extras"] = {"occluder": dict(zip(("min", "max"), instance.occluder))}
        glb.node(instance.mesh.name, instance.position, Heading(instance.yaw), **fields)

    lights: list[Json] = []
    shared = {"intensity": round(lamp.intensity, 6)}
    if math.isfinite(lamp.range):
        shared["range"] = round(lamp.range, 4)
    cone = {"innerConeAngle": round(scene.cone[0], 6), "outerConeAngle": round(scene.cone[1], 6)}
    for index, light in enumerate(scene.lights):
        kind: Json = {"type": "spot", "spot": cone} if light.spot else {"type": "point"}
        lights.append({**kind, "color": rounded(light.colour, 3), **shared})
        link = {"KHR_lights_punctual": {"light": index}}
        glb.node("light", light.position, light.spot or Heading(), extensions=link)
    if scene.sun:
        glb.node("sun", ORIGIN, scene.sun, extensions={"KHR_lights_punctual": {"light": len(lights)}})
        lights.append({"type": "directional", "color": [1.0, 0.95, 0.85], "intensity": 2.0})

    glb.save(path, extensionsUsed=["KHR_lights_punctual"], extensions={"KHR_lights_punctual": {"lights": lights}})
