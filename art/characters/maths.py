"""Vectors, rotations and curves."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Triple = tuple[float, float, float]


def array(values: ArrayLike) -> Array:
    return np.array(values, dtype=np.float64)


def length(vectors: Array) -> Array:
    return array(np.linalg.norm(vectors, axis=-1))


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(length(vectors)[..., None], 1e-12)


def cross(a: ArrayLike, b: ArrayLike) -> Array:
    return array(np.cross(array(a), array(b)))


def ramp(value: ArrayLike, start: float, end: float) -> Array:
    """Eases from 0 at `start` to 1 at `end`, which may lie on either side."""
    t = np.clip((array(value) - start) / (end - start), 0, 1)
    return array(t * t * (3 - 2 * t))


def bump(value: ArrayLike, centre: float, width: float) -> Array:
    return array(np.exp(-(((array(value) - centre) / width) ** 2)))


def mottle(points: Array, size: float) -> Array:
    """Smooth noise of about -1 to 1, in blotches `size` metres across."""
    waves = np.arange(1, 10)
    directions = unit(np.sin(np.outer(waves**2, [12.9, 78.2, 37.7])))
    phases = points @ directions.T * (2 + waves * 0.45) / size + waves * 2.4
    return array(np.sin(phases).sum(axis=-1) / 4)


def turn(degrees: ArrayLike) -> Array:
    """The matrix for (pitch forwards, yaw to the left, roll to the right)."""
    (sx, sy, sz), (cx, cy, cz) = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    pitch = array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
    yaw = array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    roll = array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])
    return yaw @ pitch @ roll


def quaternion(m: Array) -> Array:
    """The (x, y, z, w) of a rotation matrix."""
    trace = np.trace(m)
    skew = [m[2, 1] - m[1, 2], m[0, 2] - m[2, 0], m[1, 0] - m[0, 1]]
    products = np.empty((4, 4))
    products[:3, :3] = m + m.T + (1 - trace) * np.eye(3)
    products[3, :3] = products[:3, 3] = skew
    products[3, 3] = 1 + trace
    return unit(products[np.argmax(np.diag(products))])


def spline(knots: Sequence[float], values: Array, at: ArrayLike) -> Array:
    """A smooth curve through the rows of `values` that never overshoots them."""
    x, t = array(knots), array(at)
    spans = np.diff(x)
    slopes = np.diff(values, axis=0) / spans[:, None]
    before, after = slopes[:-1], slopes[1:]
    agree = before * after > 0
    inner = np.where(agree, 2 * before * after / np.where(agree, before + after, 1), 0)
    tangents = np.vstack([slopes[:1], inner, slopes[-1:]])
    i = np.clip(np.searchsorted(x, t, side="right") - 1, 0, len(spans) - 1)
    u = np.clip((t - x[i]) / spans[i], 0, 1)[..., None]
    curve = values[i] + (values[i + 1] - values[i]) * u * u * (3 - 2 * u)
    lean = (tangents[i] * (1 - u) - tangents[i + 1] * u) * u * (1 - u) * spans[i][..., None]
    return array(curve + lean)
