"""Writes a skinned, animated character as binary glTF."""

import json
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .maths import array, quaternion
from .posing import PARENTS, Clip, Skeleton
from .shapes import Material, Part

Json = dict[str, Any]

BONES = list(PARENTS)
KEYS_PER_SECOND = 60
COMPONENT_TYPES = {"u1": 5121, "<u2": 5123, "<f4": 5126}
ELEMENT_TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Buffer:
    def __init__(self) -> None:
        self.data = bytearray()
        self.views: list[Json] = []
        self.accessors: list[Json] = []

    def add(self, values: ArrayLike, component: str = "<f4", bounded: bool = False) -> int:
        """Stores one element for each row, and gives the accessor's index."""
        rows = np.round(array(values), 6).astype(component)
        rows = rows.reshape(len(rows), -1)
        accessor: Json = {
            "bufferView": len(self.views),
            "componentType": COMPONENT_TYPES[component],
            "count": len(rows),
            "type": ELEMENT_TYPES[rows.shape[1]],
        }
        if bounded:
            accessor |= {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        self.accessors.append(accessor)
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": rows.nbytes})
        self.data += rows.tobytes() + bytes(-rows.nbytes % 4)
        return len(self.accessors) - 1


def encode(skeleton: Skeleton, parts: Sequence[Part], clips: Sequence[Clip]) -> bytes:
    buffer = Buffer()
    materials = list(dict.fromkeys(part.material for part in parts))
    primitives = [
        _primitive(buffer, [part for part in parts if part.material == material]) | {"material": i}
        for i, material in enumerate(materials)
    ]
    binds = np.tile(np.eye(4), (len(BONES), 1, 1))
    binds[:, 3, :3] = [-skeleton.joints[bone] for bone in BONES]
    body, armature = len(BONES), len(BONES) + 1
    document = {
        "asset": {"version": "2.0", "generator": "art/characters"},
        "scene": 0,
        "scenes": [{"nodes": [armature]}],
        "nodes": [
            *(_bone(skeleton, bone) for bone in BONES),
            {"name": "Body", "mesh": 0, "skin": 0},
            {"name": "Armature", "children": [0, body]},
        ],
        "meshes": [{"name": "Body", "primitives": primitives}],
        "materials": [_material(material) for material in materials],
        "skins": [{"joints": list(range(len(BONES))), "inverseBindMatrices": buffer.add(binds)}],
        "animations": [_animation(buffer, skeleton, clip) for clip in clips],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(buffer.data), b"BIN") + buffer.data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def _bone(skeleton: Skeleton, bone: str) -> Json:
    children = [i for i, child in enumerate(BONES) if PARENTS[child] == bone]
    node = {"name": bone, "translation": skeleton.offset(bone).round(6).tolist()}
    return node | ({"children": children} if children else {})


def _material(material: Material) -> Json:
    return {
        "name": material.name,
        "doubleSided": True,
        "emissiveFactor": material.glow,
        "pbrMetallicRoughness": {
            "baseColorFactor": [*material.colour, 1],
            "roughnessFactor": material.roughness,
            "metallicFactor": material.metallic,
        },
    }


def _primitive(buffer: Buffer, parts: Sequence[Part]) -> Json:
    points, normals, shades, weights, indices = [], [], [], [], []
    count = 0
    for part in parts:
        grid = part.points.shape[:2]
        triangles, part_normals = part.surface()
        skin = {part.weights: array(1)} if isinstance(part.weights, str) else part.weights
        points.append(part.points.reshape(-1, 3))
        normals.append(part_normals)
        shades.append(np.broadcast_to(array(part.shade), grid).ravel())
        weights.append(np.stack([np.broadcast_to(skin.get(b, 0), grid).ravel() for b in BONES], 1))
        indices.append(triangles.ravel() + count)
        count += grid[0] * grid[1]
    every_weight = np.vstack(weights)
    joints = np.argsort(-every_weight, axis=1, kind="stable")[:, :4]
    strongest = np.take_along_axis(every_weight, joints, axis=1)
    return {
        "indices": buffer.add(np.concatenate(indices), "<u2"),
        "attributes": {
            "POSITION": buffer.add(np.vstack(points), bounded=True),
            "NORMAL": buffer.add(np.vstack(normals)),
            "COLOR_0": buffer.add(np.outer(np.clip(np.concatenate(shades), 0, 1), [1, 1, 1])),
            "JOINTS_0": buffer.add(joints * (strongest > 0), "u1"),
            "WEIGHTS_0": buffer.add(strongest / strongest.sum(axis=1, keepdims=True)),
        },
    }


def _animation(buffer: Buffer, skeleton: Skeleton, clip: Clip) -> Json:
    times = np.linspace(0, clip.seconds, round(clip.seconds * KEYS_PER_SECOND) + 1)
    poses = [clip.pose_at(float(time)) for time in times]
    solved = [skeleton.solve(pose) for pose in poses]
    tracks = [(0, "translation", skeleton.joints["hips"] + [pose.shift for pose in poses])]
    for node, bone in enumerate(BONES):
        keys = array([quaternion(rotations[bone]) for rotations in solved])
        # q and -q are one rotation: keep neighbours on the same side, or they blend the long way.
        keys[1:] *= np.cumprod(np.sign((keys[1:] * keys[:-1]).sum(axis=1)))[:, None]
        tracks.append((node, "rotation", keys))
    clock = buffer.add(times, bounded=True)
    return {
        # Godot's importer loops a clip with this suffix, and drops the suffix.
        "name": clip.name + ("-loop" if clip.loops else ""),
        "samplers": [{"input": clock, "output": buffer.add(keys)} for _, _, keys in tracks],
        "channels": [
            {"sampler": i, "target": {"node": node, "path": path}}
            for i, (node, path, _) in enumerate(tracks)
        ],
    }
