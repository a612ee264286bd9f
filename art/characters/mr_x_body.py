"""Mr. X: a grey giant in a caped greatcoat and a wide hat, 2.45 m tall."""

import numpy as np

from . import shapes
from .maths import Array, array, bump, mottle, ramp, spline, turn
from .posing import Skeleton
from .shapes import Material, Part, Weights

SKELETON = Skeleton(
    {
        "hips": (0, 1.28, 0),
        "waist": (0, 1.42, 0),
        "ribs": (0, 1.60, 0),
        "chest": (0, 1.78, 0),
        "neck": (0, 2.03, 0),
        "head": (0, 2.14, 0.02),
        "collar_l": (0.06, 1.95, 0),
        "arm_l": (0.30, 1.92, 0),
        "forearm_l": (0.37, 1.50, -0.02),
        "hand_l": (0.41, 1.12, 0.02),
        "fingers_l": (0.415, 0.99, 0.02),
        "fingertips_l": (0.415, 0.925, 0.02),
        "thigh_l": (0.135, 1.23, 0),
        "shin_l": (0.15, 0.68, 0.02),
        "foot_l": (0.16, 0.13, -0.02),
        "toes_l": (0.16, 0.02, 0.18),
    },
    heel=0.1,
)

WOOL = Material("Wool", (0.038, 0.045, 0.052), 0.95)
FELT = Material("Felt", (0.026, 0.027, 0.031), 0.95)
LEATHER = Material("Leather", (0.026, 0.019, 0.015), 0.45)
SILK = Material("Silk", (0.13, 0.009, 0.011), 0.7)
BRASS = Material("Brass", (0.5, 0.38, 0.17), 0.4, 0.6)
SKIN = Material("Skin", (0.34, 0.35, 0.32), 0.6)
EYES = Material("Eyes", (0.8, 0.7, 0.4), 0.3, glow=(1, 0.72, 0.3))

HEAD = array((0, 2.205, 0.045))
BOXINESS = 2.5
# x, y, z, half width, half depth: from the hem up to the neck.
COAT = array(
    [
        (0, 0.52, -0.02, 0.37, 0.275),
        (0, 0.85, -0.01, 0.335, 0.245),
        (0, 1.20, 0, 0.285, 0.205),
        (0, 1.40, 0.005, 0.245, 0.175),
        (0, 1.60, 0.012, 0.28, 0.2),
        (0, 1.80, 0.012, 0.31, 0.21),
        (0, 1.95, 0, 0.29, 0.165),
        (0, 2.04, 0, 0.11, 0.1),
    ]
)


def parts() -> list[Part]:
    limbs = shapes.both_sides([*_sleeve(), *_glove(), *_leg()])
    return [*_coat(), *_fastenings(), *_cape(), *_collar(), *_head(), *_hat(), *limbs]


def _on_coat(heights: Array, angles: Array, proud: float = 0.0) -> Array:
    rows = spline(COAT[:, 1].tolist(), COAT, heights)
    return shapes.rings(rows + [0, 0, 0, proud, proud], angles, BOXINESS)


def _trunk(points: Array) -> Weights:
    return shapes.down_chain(
        points, "chest", ("ribs", 1.76, 0.1), ("waist", 1.58, 0.1), ("hips", 1.42, 0.1)
    )


def _worn(points: Array) -> Array:
    return 0.82 + 0.1 * mottle(points, 0.3) + 0.06 * mottle(points, 0.07)


def _coat() -> list[Part]:
    angles = shapes.around(48)
    body = _on_coat(np.linspace(1.36, 2.04, 20), angles)
    y = body[..., 1]
    gathers = np.sin(angles * 13 + 2 * mottle(body, 0.3)) * bump(y, 1.46, 0.12)
    under_cape = 1 - 0.5 * ramp(y, 1.55, 1.7) * ramp(np.cos(angles), 0.97, 0.8)
    shade = (_worn(body) + 0.15 * gathers) * under_cape
    coat = [Part(shapes.swell(body, 0.006 * gathers), WOOL, _trunk(body), shade)]

    heights = np.linspace(0.52, 1.4, 20)
    gap = (0.3 * ramp(heights, 1.3, 0.4) - 0.01)[:, None]
    angles = gap + np.linspace(0, 1, 81) * (2 * np.pi - 2 * gap)
    skirt = _on_coat(heights, angles)
    x, y = skirt[..., 0], skirt[..., 1]
    folds = np.sin(angles * 12 + 1.6 * mottle(skirt * [1, 0.25, 1], 0.25))
    skirt = shapes.swell(skirt, folds * (0.004 + 0.017 * ramp(y, 1.35, 0.6)))
    skirt[..., 1] += 0.012 * folds * ramp(y, 0.7, 0.5)
    shade = (_worn(skirt) + 0.17 * folds) * (1 - 0.35 * ramp(y, 0.8, 0.5))
    # The open front parts with the legs, while the back stretches between them.
    share = np.where(np.cos(angles) > 0, angles < np.pi, ramp(x, -0.13, 0.13))
    return [*coat, Part(skirt, WOOL, _skirt(skirt, share), shade, closed=False)]


def _skirt(points: Array, left_share: Array) -> Weights:
    def side(suffix: str) -> Weights:
        thigh = shapes.down_chain(points, "hips", (f"thigh_{suffix}", 1.17, 0.2))
        behind = ramp(points[..., 2], 0.2, -0.2)
        below_knee = ramp(points[..., 1], 0.8, 0.5) * (0.45 + 0.2 * behind)
        return shapes.mix(thigh, {f"shin_{suffix}": array(1)}, below_knee)

    return shapes.mix(side("r"), side("l"), left_share)


def _fastenings() -> list[Part]:
    belt = _on_coat(array([1.355, 1.36, 1.44, 1.445]), shapes.around(32))
    belt = shapes.swell(belt, array([0, 0.016, 0.016, 0])[:, None])
    frame = [
        (-0.045, 0),
        (-0.04, 0.045),
        (0.04, 0.045),
        (0.045, 0),
        (0.04, -0.045),
        (-0.04, -0.045),
    ]
    loop = array([(x, 1.4 + y, 0.2, 0.008, 0.008) for x, y in [*frame, frame[0]]])
    buckle = shapes.tube(shapes.refine(loop, 2), 5, across=(0, 0, 1))
    placket = _on_coat(np.linspace(1.44, 1.97, 10), array([-0.5, -0.48, 0, 0.48, 0.5]))
    placket[..., 2] += [0, 0.012, 0.012, 0.012, 0]
    edges = _worn(placket) * [0.2, 1.1, 1, 1.1, 0.2]
    pocket = _on_coat(array([1.14, 1.145, 1.22, 1.23]), np.linspace(0.6, 1.25, 6), 0.02)
    pocket[[0, 3]] *= [0.94, 1, 0.94]
    pair = [
        Part(pocket, WOOL, _skirt(pocket, array(1)), array([[0.2], [0.9], [0.8], [0.4]]), False)
    ]
    for centre in _on_coat(array([1.52, 1.63, 1.74, 1.85]), array([0.3]), 0.016)[:, 0]:
        button = shapes.blob(centre, (0.017, 0.017, 0.008), 6)
        pair.append(Part(button, BRASS, _trunk(button)))
    return [
        Part(belt, LEATHER, _trunk(belt)),
        Part(buckle, BRASS, _trunk(buckle)),
        Part(placket, WOOL, _trunk(placket), edges, closed=False),
        *shapes.both_sides(pair),
    ]


def _cape() -> list[Part]:
    rows = [
        (0, 2.075, -0.005, 0.12, 0.11),
        (0, 2.035, -0.005, 0.27, 0.16),
        (0, 1.98, 0, 0.385, 0.2),
        (0, 1.86, 0, 0.432, 0.238),
        (0, 1.68, 0, 0.462, 0.252),
    ]
    profile = shapes.refine(rows, 4)
    gap = (0.3 + 0.2 * ramp(profile[:, 1], 2.0, 1.65))[:, None]
    angles = gap + np.linspace(0, 1, 71) * (2 * np.pi - 2 * gap)
    cape = shapes.rings(profile, angles, 2.4)
    hang = ramp(cape[..., 1], 2.0, 1.68)
    folds = np.cos((angles - np.pi) * 13 + 1.2 * mottle(cape * [1, 0.2, 1], 0.3)) * hang
    cape = shapes.swell(cape, 0.011 * folds)
    cape[..., 1] -= hang * 0.13 * np.cos(angles) ** 2 * (1 - 0.4 * np.cos(angles))
    cape = np.concatenate([cape, cape[-1:] * [0.95, 1, 0.93]])
    shade = _worn(cape) + 0.15 * np.vstack([folds, folds[-1:] - 3])
    x, y = cape[..., 0], cape[..., 1]
    weights: Weights = {"chest": array(1)}
    for suffix, outwards in (("l", x), ("r", -x)):
        weights = shapes.mix(weights, {f"collar_{suffix}": array(1)}, ramp(outwards, 0.08, 0.3))
        carried = ramp(outwards, 0.14, 0.42) * ramp(y, 2.08, 1.84)
        weights = shapes.mix(weights, {f"arm_{suffix}": array(1)}, 0.92 * carried)
    return [Part(cape, WOOL, weights, shade, closed=False)]


def _collar() -> list[Part]:
    rows = [
        (0, 2.02, 0, 0.15, 0.145),
        (0, 2.1, 0, 0.136, 0.136),
        (0, 2.2, 0, 0.165, 0.16),
        (0, 2.19, 0, 0.148, 0.144),
        (0, 2.06, 0, 0.115, 0.115),
    ]
    angles = np.linspace(0.62, 2 * np.pi - 0.62, 25)
    collar = shapes.rings(shapes.refine(rows, 2), angles)
    collar[..., 1] -= 0.06 * ramp(np.cos(angles), -0.3, 1)
    knot = [(0, 1.9, 0.1, 0.03, 0.11), (0, 2.0, 0.04, 0.115, 0.14), (0, 2.1, 0.02, 0.09, 0.095)]
    scarf = shapes.rings(shapes.refine(knot, 8), shapes.around(20))
    wraps = np.sin(scarf[..., 1] * 130 + scarf[..., 2] * 50 + scarf[..., 0] * 25)
    neck = shapes.rings(
        array([(0, 2.04, 0.01, 0.085, 0.088), (0, 2.2, 0.02, 0.078, 0.085)]), shapes.around(12)
    )
    return [
        Part(collar, WOOL, "chest", _worn(collar), closed=False),
        Part(shapes.swell(scarf, 0.005 * wraps), SILK, "chest", 0.7 + 0.3 * wraps),
        Part(neck, SKIN, shapes.down_chain(neck, "head", ("neck", 2.12, 0.05)), 0.35),
    ]


def _face(points: Array) -> Array:
    p = np.concatenate([np.abs(points[..., :1]), points[..., 1:]], axis=-1)
    d = shapes.ovoid(p, (0, 0.035, -0.005), (0.092, 0.105, 0.112))
    d = shapes.join(d, shapes.ovoid(p, (0, -0.05, 0.025), (0.072, 0.085, 0.082)), 0.03)
    d = shapes.join(
        d, shapes.rod(p, (0.064, -0.07, -0.005), (0.011, -0.118, 0.08), 0.022, 0.022), 0.025
    )
    d = shapes.join(
        d, shapes.rod(p, (0.074, -0.002, 0.035), (0.054, -0.016, 0.075), 0.016, 0.017), 0.018
    )
    d = shapes.carve(d, shapes.ovoid(p, (0.084, -0.058, 0.082), (0.026, 0.032, 0.034)), 0.02)
    d = shapes.carve(d, shapes.ovoid(p, (0.039, 0.016, 0.112), (0.027, 0.016, 0.028)), 0.012)
    d = shapes.join(
        d, shapes.rod(p, (0.012, 0.03, 0.104), (0.062, 0.046, 0.082), 0.013, 0.012), 0.012
    )
    d = shapes.join(d, shapes.rod(p, (0, 0.022, 0.102), (0, -0.03, 0.126), 0.007, 0.011), 0.012)
    d = shapes.join(d, shapes.ovoid(p, (0.014, -0.036, 0.11), (0.011, 0.009, 0.013)), 0.007)
    d = shapes.join(d, shapes.ovoid(p, (0, -0.076, 0.094), (0.036, 0.02, 0.016)), 0.016)
    return shapes.join(d, shapes.ovoid(p, (0.093, 0.0, -0.01), (0.011, 0.03, 0.018)), 0.006)


def _head() -> list[Part]:
    face, openness = shapes.sculpt(_face, 72, 56)
    x, y, z = np.moveaxis(face, -1, 0)
    front = ramp(z, 0.03, 0.07)
    sockets = bump(np.abs(x), 0.039, 0.026) * bump(y, 0.013, 0.02) * front
    mouth = bump(y + 5 * x * x, -0.073, 0.005) * ramp(np.abs(x), 0.045, 0.03) * front
    furrows = bump(np.abs(x) + 0.5 * y, 0.006, 0.004) * bump(y, -0.062, 0.028) * front
    shade = openness * (0.9 + 0.1 * mottle(face, 0.03)) * (1 - 0.95 * sockets) * (1 - 0.9 * mouth)
    shade *= (1 - 0.45 * furrows) * (1 - 0.6 * ramp(y, 0.03, 0.07))
    eye = shapes.blob((0, 0, 0), (0.0105, 0.0042, 0.006)) @ turn((0, 10, 12)).T + (
        0.038,
        0.015,
        0.087,
    )
    return [
        Part(face + HEAD, SKIN, "head", shade),
        *shapes.both_sides([Part(eye + HEAD, EYES, "head")]),
    ]


def _hat() -> list[Part]:
    rows = [
        (0, 0.0, 0, 0.095, 0.112),
        (0, -0.004, 0, 0.17, 0.19),
        (0, -0.004, 0, 0.225, 0.25),
        (0, 0.005, 0, 0.225, 0.25),
        (0, 0.006, 0, 0.16, 0.18),
        (0, 0.012, 0, 0.113, 0.132),
        (0, 0.08, 0, 0.106, 0.126),
        (0, 0.155, 0, 0.094, 0.116),
        (0, 0.168, 0, 0.074, 0.096),
        (0, 0.15, 0, 0.045, 0.07),
        (0, 0.14, 0, 0.001, 0.001),
    ]
    angles = shapes.around(32)
    hat = shapes.rings(shapes.refine(rows, 2), angles)
    x, y, z = np.moveaxis(hat.copy(), -1, 0)
    brim = ramp(np.hypot(x, z * 0.9), 0.12, 0.26)
    hat[..., 1] += brim * (0.022 * np.sin(angles) ** 2 - 0.012 - 0.012 * np.cos(angles))
    hat[..., 0] *= 1 - 0.22 * bump(z, 0.08, 0.06) * ramp(y, 0.05, 0.14)
    band = shapes.rings(array([(0, 0.01, 0, 0.118, 0.137), (0, 0.052, 0, 0.111, 0.131)]), angles)
    tilt, seat = turn((3, 0, -2)).T, HEAD + (0, 0.073, -0.002)
    return [
        Part(hat @ tilt + seat, FELT, "head", _worn(hat)),
        Part(band @ tilt + seat, SILK, "head", 0.6),
    ]


def _sleeve() -> list[Part]:
    rows = [
        (0.275, 1.985, 0, 0.02, 0.02),
        (0.29, 1.92, 0, 0.088, 0.1),
        (0.335, 1.72, -0.01, 0.093, 0.105),
        (0.37, 1.5, -0.02, 0.084, 0.092),
        (0.388, 1.36, -0.005, 0.082, 0.088),
        (0.405, 1.17, 0.015, 0.066, 0.072),
    ]
    sleeve = shapes.tube(shapes.refine(rows, 6), 16)
    y = sleeve[..., 1]
    creases = np.sin(y * 70 + 3 * mottle(sleeve, 0.16)) * (0.25 + bump(y, 1.5, 0.13))
    weights = shapes.down_chain(sleeve, "arm_l", ("forearm_l", 1.5, 0.07))
    rows = [
        (0.398, 1.255, 0.006, 0.07, 0.076),
        (0.398, 1.25, 0.006, 0.085, 0.091),
        (0.407, 1.15, 0.017, 0.078, 0.084),
        (0.407, 1.149, 0.017, 0.04, 0.04),
    ]
    return [
        Part(shapes.swell(sleeve, 0.005 * creases), WOOL, weights, _worn(sleeve) + 0.13 * creases),
        Part(shapes.tube(array(rows), 16, boxiness=2.1), FELT, "forearm_l"),
    ]


def _glove() -> list[Part]:
    rows = [
        (0.408, 1.18, 0.015, 0.045, 0.052),
        (0.41, 1.11, 0.02, 0.038, 0.05),
        (0.413, 1.05, 0.022, 0.036, 0.068),
        (0.416, 0.99, 0.02, 0.028, 0.07),
        (0.416, 0.972, 0.02, 0.004, 0.05),
    ]
    palm = shapes.tube(shapes.refine(rows, 2), 12, boxiness=2.6)
    glove = [Part(palm, LEATHER, shapes.down_chain(palm, "forearm_l", ("hand_l", 1.12, 0.03)))]
    for z, tip in ((0.071, 0.862), (0.037, 0.85), (0.003, 0.857), (-0.031, 0.878)):
        girths = ((1.02, 0.017), (0.99, 0.023), (0.925, 0.02), (tip + 0.012, 0.017), (tip, 0.003))
        finger = shapes.tube(shapes.refine([(0.417, y, z, r, r * 0.9) for y, r in girths], 2), 6)
        joints = ("fingers_l", 0.99, 0.016), ("fingertips_l", 0.925, 0.016)
        glove.append(Part(finger, LEATHER, shapes.down_chain(finger, "hand_l", *joints)))
    rows = [
        (0.402, 1.1, 0.045, 0.026, 0.028),
        (0.384, 1.04, 0.092, 0.023, 0.023),
        (0.366, 0.98, 0.098, 0.019, 0.019),
        (0.362, 0.964, 0.094, 0.003, 0.003),
    ]
    return [*glove, Part(shapes.tube(shapes.refine(rows, 2), 6), LEATHER, "hand_l")]


def _leg() -> list[Part]:
    rows = [
        (0.11, 1.3, 0, 0.1, 0.12),
        (0.138, 1.0, 0.005, 0.12, 0.13),
        (0.15, 0.68, 0.02, 0.095, 0.105),
        (0.153, 0.52, 0, 0.095, 0.105),
        (0.155, 0.42, -0.005, 0.075, 0.085),
    ]
    trouser = shapes.tube(shapes.refine(rows, 4), 12)
    weights = shapes.down_chain(trouser, "hips", ("thigh_l", 1.22, 0.1), ("shin_l", 0.68, 0.08))
    rows = [
        (0.155, 0.47, -0.005, 0.098, 0.108),
        (0.156, 0.37, -0.012, 0.088, 0.1),
        (0.159, 0.2, -0.02, 0.071, 0.082),
        (0.16, 0.07, -0.02, 0.073, 0.09),
    ]
    shaft = shapes.tube(shapes.refine(rows, 4), 12)
    shaft = shapes.swell(shaft, 0.004 * np.sin(shaft[..., 1] * 90) * bump(shaft[..., 1], 0.2, 0.1))
    rows = [
        (0.16, 0.07, -0.118, 0.02, 0.04),
        (0.16, 0.08, -0.09, 0.066, 0.07),
        (0.16, 0.1, 0.03, 0.074, 0.088),
        (0.16, 0.066, 0.16, 0.082, 0.054),
        (0.16, 0.058, 0.255, 0.066, 0.046),
        (0.16, 0.045, 0.288, 0.01, 0.015),
    ]
    boot = shapes.tube(shapes.refine(rows, 3), 12, boxiness=2.8)
    outline = [
        (-0.122, 0.03),
        (-0.09, 0.072),
        (0.03, 0.076),
        (0.16, 0.09),
        (0.26, 0.072),
        (0.295, 0.02),
    ]
    sole = shapes.tube(
        shapes.refine([(0.16, 0.018, z, w, 0.018) for z, w in outline], 3), 8, boxiness=8
    )

    def flexing(points: Array) -> Weights:
        return shapes.mix(
            {"foot_l": array(1)}, {"toes_l": array(1)}, ramp(points[..., 2], 0.15, 0.2)
        )

    return [
        Part(trouser, FELT, weights, 0.7 * _worn(trouser)),
        Part(
            shaft, LEATHER, shapes.down_chain(shaft, "shin_l", ("foot_l", 0.15, 0.05)), _worn(shaft)
        ),
        Part(boot, LEATHER, flexing(boot), _worn(boot)),
        Part(sole, FELT, flexing(sole), 0.4),
    ]
