"""Surfaces as grids of points, and the skinned parts made from them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .maths import Array, Triple, array, cross, length, ramp, spline, unit

Weights = dict[str, Array]
Field = Callable[[Array], Array]


@dataclass(frozen=True)
class Material:
    name: str
    colour: Triple  # linear
    roughness: float = 0.9
    metallic: float = 0.0
    glow: Triple = (0, 0, 0)


@dataclass(frozen=True)
class Part:
    points: Array  # rows x columns x 3
    material: Material
    weights: Weights | str  # a bone's name binds the whole part to it
    shade: ArrayLike = 1.0  # multiplies the colour: one value, or one for each point
    closed: bool = True  # whether the last column joins the first

    def mirrored(self) -> "Part":
        """The same part on the right-hand side."""
        weights: Weights | str
        if isinstance(self.weights, str):
            weights = other_side(self.weights)
        else:
            weights = {other_side(bone): weight for bone, weight in self.weights.items()}
        return replace(self, points=self.points * [-1, 1, 1], weights=weights)

    def surface(self) -> tuple[NDArray[np.int64], Array]:
        """Triangles and vertex normals, facing outwards."""
        rows, columns, _ = self.points.shape
        index = np.arange(rows * columns).reshape(rows, columns)
        if self.closed:
            index = np.hstack([index, index[:, :1]])
        a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
        triangles = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
        points = self.points.reshape(-1, 3)
        corners = points[triangles]
        faces = cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        if (faces * (corners[:, 0] - points.mean(axis=0))).sum() < 0:
            triangles, faces = triangles[:, ::-1], -faces
        normals = np.zeros_like(points) + [0, 1e-11, 0]
        np.add.at(normals, triangles, faces[:, None])
        return triangles, unit(normals)


def other_side(bone: str) -> str:
    swapped = {"_l": "_r", "_r": "_l"}.get(bone[-2:])
    return bone[:-2] + swapped if swapped else bone


def both_sides(parts: Sequence[Part]) -> list[Part]:
    return [*parts, *(part.mirrored() for part in parts)]


def around(sides: int) -> Array:
    """Angles of a ring, from the front towards the left."""
    return array(np.arange(sides) * 2 * np.pi / sides)


def refine(rows: ArrayLike, steps: int) -> Array:
    """Puts `steps` smooth intervals between each row and the next."""
    values = array(rows)
    last = len(values) - 1
    return spline(range(last + 1), values, np.linspace(0, last, last * steps + 1))


def rings(rows: Array, angles: Array, boxiness: float = 2.0) -> Array:
    """Level rings, one for each row of (x, y, z, half width, half depth)."""
    sine, cosine = np.sin(angles), np.cos(angles)
    radius = (np.abs(sine) ** boxiness + np.abs(cosine) ** boxiness) ** (-1 / boxiness)
    x, y, z, width, depth = rows.T[..., None]
    parts = np.broadcast_arrays(x + width * radius * sine, y, z + depth * radius * cosine)
    return array(np.stack(parts, axis=-1))


def tube(rows: Array, sides: int, across: Triple = (1, 0, 0), boxiness: float = 2.0) -> Array:
    """Rings square to the path of `rows`, whose widths lie along `across`."""
    path = rows[:, :3]
    tangent = unit(array(np.gradient(path, axis=0)))
    deep = unit(cross(across, tangent))
    wide = cross(tangent, deep)
    flat = rings(rows * [0, 0, 0, 1, 1], around(sides), boxiness)
    return path[:, None] + flat[..., :1] * wide[:, None] + flat[..., 2:] * deep[:, None]


def blob(centre: ArrayLike, radii: ArrayLike, sides: int = 8, boxiness: float = 2.0) -> Array:
    """An ellipsoid, or with more `boxiness` a rounded box."""
    latitude = np.linspace(0.02, np.pi - 0.02, sides // 2 + 3)
    height, girth = np.cos(latitude), np.sin(latitude)
    radius = (np.abs(height) ** boxiness + girth**boxiness) ** (-1 / boxiness)
    rows = np.stack([0 * height, height, 0 * height, girth, girth], axis=-1) * radius[:, None]
    return rings(rows, around(sides), boxiness) * array(radii) + array(centre)


def swell(points: Array, metres: ArrayLike) -> Array:
    """Pushes each point away from the middle of its ring."""
    return points + unit(points - points.mean(axis=1, keepdims=True)) * array(metres)[..., None]


def down_chain(points: Array, first: str, *joints: tuple[str, float, float]) -> Weights:
    """Hands the skin down from `first` at each (bone, height, half the blend's height)."""
    weights = {first: np.ones(points.shape[:-1])}
    for bone, height, blend in joints:
        weights = mix(
            weights, {bone: array(1)}, ramp(points[..., 1], height + blend, height - blend)
        )
    return weights


def mix(a: Weights, b: Weights, share: Array) -> Weights:
    return {bone: a.get(bone, 0) * (1 - share) + b.get(bone, 0) * share for bone in a | b}


def ovoid(points: Array, centre: Triple, radii: Triple) -> Array:
    """Roughly the signed distance to an ellipsoid."""
    return (length((points - centre) / radii) - 1) * min(radii)


def rod(points: Array, start: Triple, end: Triple, radius: float, end_radius: float) -> Array:
    """Roughly the signed distance to a tapering capsule."""
    axis = array(end) - start
    t = np.clip((points - start) @ axis / (axis @ axis), 0, 1)
    return array(length(points - start - t[..., None] * axis) - radius - (end_radius - radius) * t)


def join(a: Array, b: Array, fillet: float) -> Array:
    overlap = np.maximum(fillet - np.abs(a - b), 0) / fillet
    return array(np.minimum(a, b) - overlap * overlap * fillet / 4)


def carve(a: Array, b: Array, fillet: float) -> Array:
    return -join(-a, b, fillet)


def sculpt(field: Field, rows: int, sides: int) -> tuple[Array, Array]:
    """Shrinks a globe, finest at the face, on to `field`. Gives points and how open each is."""
    even = np.linspace(0.01, np.pi - 0.01, rows)
    latitude = (even + 0.25 * np.sin(2 * even))[:, None]
    longitude = around(sides) - 0.68 * np.sin(around(sides))
    girth = np.sin(latitude)
    axes = girth * np.sin(longitude), np.cos(latitude), girth * np.cos(longitude)
    rays = np.stack(np.broadcast_arrays(*axes), axis=-1)
    points = rays * 0.3
    for _ in range(80):
        points = points - rays * field(points)[..., None] * 0.8
    normals = unit(np.stack([field(points + e) - field(points - e) for e in np.eye(3) * 1e-3], -1))
    openness = np.mean([field(points + normals * d) / d for d in (0.006, 0.015, 0.03)], axis=0)
    return points, np.clip(openness * 1.25, 0.1, 1)
