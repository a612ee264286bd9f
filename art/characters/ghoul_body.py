"""The ghoul: a starved, eyeless thing in rags. It is light, because it comes in hordes."""

import numpy as np

from . import shapes
from .maths import Array, array, bump, mottle, ramp
from .posing import Skeleton
from .shapes import Material, Part

SKELETON = Skeleton(
    {
        "hips": (0, 0.96, 0),
        "waist": (0, 1.06, 0),
        "ribs": (0, 1.19, 0),
        "chest": (0, 1.33, 0),
        "neck": (0, 1.5, -0.01),
        "head": (0, 1.62, 0.01),
        "collar_l": (0.03, 1.45, 0),
        "arm_l": (0.185, 1.44, 0),
        "forearm_l": (0.24, 1.09, -0.02),
        "hand_l": (0.27, 0.74, 0.01),
        "fingers_l": (0.275, 0.65, 0.01),
        "fingertips_l": (0.275, 0.58, 0.01),
        "thigh_l": (0.095, 0.92, 0),
        "shin_l": (0.105, 0.5, 0.015),
        "foot_l": (0.11, 0.08, -0.01),
        "toes_l": (0.11, 0.015, 0.13),
    },
    heel=0.05,
)

HIDE = Material("Hide", (0.2, 0.205, 0.15), 0.65)
RAGS = Material("Rags", (0.07, 0.045, 0.03))
BONE = Material("Bone", (0.62, 0.55, 0.4), 0.4)

HEAD = array((0, 1.68, 0.035))


def parts() -> list[Part]:
    return [_trunk(), _rags(), *_head(), *shapes.both_sides([*_arm(), *_leg()])]


def _blotched(points: Array) -> Array:
    return 0.72 + 0.28 * mottle(points, 0.14)


def _trunk() -> Part:
    rows = [
        (0, 0.86, 0, 0.06, 0.05),
        (0, 0.98, 0, 0.14, 0.088),
        (0, 1.1, -0.012, 0.088, 0.06),
        (0, 1.22, 0.008, 0.138, 0.108),
        (0, 1.34, 0, 0.152, 0.118),
        (0, 1.45, -0.01, 0.175, 0.085),
        (0, 1.53, -0.01, 0.048, 0.05),
        (0, 1.66, 0.015, 0.038, 0.044),
    ]
    profile, angles = shapes.refine(rows, 4), shapes.around(16)
    trunk = shapes.rings(profile, angles)
    y = trunk[..., 1]
    alternate = (-1.0) ** np.arange(len(profile))[:, None]
    cage = ramp(y, 1.14, 1.2) * ramp(y, 1.46, 1.4)
    ribs = alternate * cage * ramp(np.abs(np.sin(angles)), 0, 0.4)
    backbone = bump(angles, np.pi, 0.2) * (1 + 0.6 * alternate) * ramp(y, 0.95, 1.1)
    shade = (_blotched(trunk) + 0.24 * ribs + 0.15 * backbone) * (1 - 0.45 * bump(y, 1.11, 0.06))
    joints = [("neck", 1.61, 0.04), ("chest", 1.5, 0.04), ("ribs", 1.32, 0.07)]
    weights = shapes.down_chain(trunk, "head", *joints, ("waist", 1.18, 0.07), ("hips", 1.05, 0.07))
    return Part(shapes.swell(trunk, 0.005 * ribs + 0.016 * backbone), HIDE, weights, shade)


def _rags() -> Part:
    rows = [(0, 1.02, 0, 0.13, 0.086), (0, 0.94, 0, 0.175, 0.115), (0, 0.7, 0, 0.2, 0.125)]
    rags = shapes.rings(shapes.refine(rows, 2), shapes.around(20), 2.6)
    rags[-1, :, 1] += 0.05 * (-1.0) ** np.arange(20) + 0.05 * mottle(rags[-1], 0.1)
    left, right = (shapes.down_chain(rags, "hips", (f"thigh_{side}", 0.88, 0.12)) for side in "lr")
    return Part(
        rags, RAGS, shapes.mix(right, left, ramp(rags[..., 0], -0.07, 0.07)), _blotched(rags)
    )


def _skull(points: Array) -> Array:
    p = np.concatenate([np.abs(points[..., :1]), points[..., 1:]], axis=-1)
    d = shapes.ovoid(p, (0, 0.03, -0.015), (0.074, 0.085, 0.105))
    d = shapes.join(
        d, shapes.rod(p, (0.035, -0.03, 0.02), (0.008, -0.13, 0.065), 0.03, 0.025), 0.03
    )
    d = shapes.join(d, shapes.rod(p, (0.052, -0.005, 0.04), (0, -0.02, 0.075), 0.02, 0.022), 0.02)
    d = shapes.carve(d, shapes.ovoid(p, (0.033, 0.022, 0.088), (0.024, 0.022, 0.03)), 0.01)
    return shapes.carve(d, shapes.ovoid(p, (0, -0.078, 0.095), (0.03, 0.04, 0.04)), 0.008)


def _head() -> list[Part]:
    skull, openness = shapes.sculpt(_skull, 22, 20)
    x, y, z = np.moveaxis(skull, -1, 0)
    sockets = bump(np.abs(x), 0.033, 0.022) * bump(y, 0.02, 0.022)
    maw = ramp(np.abs(x), 0.036, 0.022) * ramp(np.abs(y + 0.076), 0.046, 0.03)
    dark = ramp(np.maximum(sockets, maw), 0.15, 0.6) * ramp(z, 0.01, 0.04)
    head = [Part(skull + HEAD, HIDE, "head", openness * (1 - 0.98 * dark))]
    for across, reach in ((0.007, 0.022), (0.021, 0.034)):
        for gum, way, ahead in ((-0.036, -1, 0.088), (-0.118, 0.8, 0.083)):
            depth = ahead - 22 * across**2
            rows = [
                (across, gum, depth, 0.006, 0.006),
                (across, gum + way * reach, depth, 5e-4, 5e-4),
            ]
            head += shapes.both_sides([Part(shapes.tube(array(rows), 3) + HEAD, BONE, "head")])
    return head


def _arm() -> list[Part]:
    rows = [
        (0.12, 1.47, 0, 0.025, 0.03),
        (0.185, 1.43, 0, 0.048, 0.052),
        (0.222, 1.2, -0.012, 0.027, 0.031),
        (0.24, 1.08, -0.022, 0.036, 0.04),
        (0.255, 0.92, -0.005, 0.026, 0.03),
        (0.27, 0.75, 0.01, 0.017, 0.023),
        (0.275, 0.645, 0.01, 0.013, 0.043),
    ]
    arm = shapes.tube(shapes.refine(rows, 2), 7)
    weights = shapes.down_chain(arm, "arm_l", ("forearm_l", 1.09, 0.05), ("hand_l", 0.74, 0.03))
    limb = [Part(arm, HIDE, weights, _blotched(arm) * (1 - 0.7 * ramp(arm[..., 1], 1.0, 0.65)))]
    for spread in (-1, 0, 1):
        girths = ((0.67, 0.012), (0.63, 0.011), (0.58, 0.011), (0.54, 0.008), (0.47, 0.001))
        claw = shapes.tube(
            array([(0.275, y, 0.01 + spread * (0.17 - 0.215 * y), r, r) for y, r in girths]), 4
        )
        joints = ("fingers_l", 0.65, 0.02), ("fingertips_l", 0.58, 0.02)
        limb.append(Part(claw, HIDE, shapes.down_chain(claw, "hand_l", *joints), 0.2))
    thumb = [
        (0.27, 0.72, 0.02, 0.012, 0.012),
        (0.255, 0.67, 0.07, 0.01, 0.01),
        (0.24, 0.6, 0.09, 1e-3, 1e-3),
    ]
    return [*limb, Part(shapes.tube(array(thumb), 4), HIDE, "hand_l", 0.2)]


def _leg() -> list[Part]:
    rows = [
        (0.085, 0.97, 0, 0.05, 0.06),
        (0.098, 0.8, 0.005, 0.06, 0.068),
        (0.104, 0.58, 0.012, 0.038, 0.042),
        (0.105, 0.49, 0.02, 0.046, 0.05),
        (0.107, 0.34, -0.008, 0.038, 0.046),
        (0.11, 0.14, -0.01, 0.022, 0.026),
        (0.11, 0.04, -0.012, 0.03, 0.036),
    ]
    leg = shapes.tube(shapes.refine(rows, 2), 7)
    joints = ("thigh_l", 0.92, 0.06), ("shin_l", 0.5, 0.06), ("foot_l", 0.09, 0.04)
    shade = _blotched(leg) * (1 - 0.65 * ramp(leg[..., 1], 0.45, 0.05))
    rows = [
        (0.11, 0.03, -0.06, 0.004, 0.004),
        (0.11, 0.035, -0.04, 0.03, 0.033),
        (0.11, 0.042, 0.03, 0.034, 0.04),
        (0.11, 0.02, 0.13, 0.05, 0.019),
        (0.11, 0.008, 0.22, 0.025, 0.004),
    ]
    foot = shapes.tube(array(rows), 6)
    flexing = shapes.mix({"foot_l": array(1)}, {"toes_l": array(1)}, ramp(foot[..., 2], 0.1, 0.16))
    return [
        Part(leg, HIDE, shapes.down_chain(leg, "hips", *joints), shade),
        Part(foot, HIDE, flexing, 0.26),
    ]
