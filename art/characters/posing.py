"""A biped's skeleton, and how a few controls pose it."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace

import numpy as np

from .maths import Array, Triple, array, cross, length, spline, turn, unit
from .shapes import other_side

PARENTS = {
    "hips": "",
    "waist": "hips",
    "ribs": "waist",
    "chest": "ribs",
    "neck": "chest",
    "head": "neck",
    "collar_l": "chest",
    "arm_l": "collar_l",
    "forearm_l": "arm_l",
    "hand_l": "forearm_l",
    "fingers_l": "hand_l",
    "fingertips_l": "fingers_l",
    "thigh_l": "hips",
    "shin_l": "thigh_l",
    "foot_l": "shin_l",
    "toes_l": "foot_l",
}
PARENTS |= {other_side(bone): other_side(parent) for bone, parent in PARENTS.items()}


@dataclass(frozen=True)
class Pose:
    """Metres and degrees. A limb's x, yaw and roll are mirrored on the right: +x is outwards."""

    shift: Triple = (0, 0, 0)  # of the hips
    hips: Triple = (0, 0, 0)  # pitch, yaw and roll, as are the next two
    spine: Triple = (0, 0, 0)
    head: Triple = (0, 0, 0)  # against the world, not the chest
    foot_l: Triple = (0, 0, 0)  # shift from rest
    foot_r: Triple = (0, 0, 0)
    heels: tuple[float, float] = (0, 0)  # left and right: raised, or if negative the toes are
    hand_l: Triple = (0, 0, 0)  # from the shoulder
    hand_r: Triple = (0, 0, 0)
    elbow_l: Triple = (0.35, 0, -1)  # the way that it points
    elbow_r: Triple = (0.35, 0, -1)
    wrist_l: Triple = (0, 0, 0)
    wrist_r: Triple = (0, 0, 0)
    fists: tuple[float, float] = (0.3, 0.3)  # 0 is open, 1 clenched


@dataclass(frozen=True)
class Clip:
    name: str
    seconds: float
    pose_at: Callable[[float], Pose]
    loops: bool = False


def keyed(*keys: tuple[float, Pose]) -> Callable[[float], Pose]:
    """Moves smoothly through poses at the given seconds, starting and ending at rest."""
    keys = ((keys[0][0] - 1, keys[0][1]), *keys, (keys[-1][0] + 1, keys[-1][1]))
    times = [time for time, _ in keys]
    tracks = {f.name: array([getattr(pose, f.name) for _, pose in keys]) for f in fields(Pose)}
    return lambda t: replace(Pose(), **{n: tuple(spline(times, v, t)) for n, v in tracks.items()})


class Skeleton:
    """Bones rest unrotated, at `joints`. Only the middle and the left side are given."""

    def __init__(self, joints: dict[str, Triple], heel: float) -> None:
        self.joints = {other_side(bone): array(at) * [-1, 1, 1] for bone, at in joints.items()}
        self.joints |= {bone: array(at) for bone, at in joints.items()}
        self.heel = heel  # metres behind the ankle

    def offset(self, bone: str) -> Array:
        return self.joints[bone] - self.joints.get(PARENTS[bone], np.zeros(3))

    def solve(self, pose: Pose) -> dict[str, Array]:
        """Each bone's rotation against its parent."""
        world = {"": np.eye(3), "hips": turn(pose.hips)}
        for bone in ("waist", "ribs", "chest"):
            world[bone] = world[PARENTS[bone]] @ turn(array(pose.spine) / 3)
        world["neck"] = turn((array(pose.hips) + pose.spine + pose.head) / 2)
        world["head"] = turn(pose.head)
        for side in (0, 1):
            self._pose_leg(pose, side, world)
            self._pose_arm(pose, side, world)
        return {bone: world[parent].T @ world[bone] for bone, parent in PARENTS.items()}

    def _position(self, bone: str, pose: Pose, world: dict[str, Array]) -> Array:
        parent = PARENTS[bone]
        if not parent:
            return self.joints[bone] + pose.shift
        return self._position(parent, pose, world) + world[parent] @ self.offset(bone)

    def _pose_leg(self, pose: Pose, side: int, world: dict[str, Array]) -> None:
        thigh, shin, foot, toes = (f"{b}_{'lr'[side]}" for b in ("thigh", "shin", "foot", "toes"))
        mirror = array([1 - 2 * side, 1, 1])
        heel, rest = pose.heels[side], self.joints[foot]
        shift = mirror * (pose.foot_l, pose.foot_r)[side]
        world[foot] = turn((heel, 0, 0))
        world[toes] = turn((min(heel, 0) + max(heel - 55, 0), 0, 0))
        # Rolling about the ball or the heel keeps that point still on the floor.
        pivot = self.joints[toes] if heel > 0 else rest * [1, 0, 1] - [0, 0, self.heel]
        ankle = pivot + shift + world[foot] @ (rest - pivot)
        reach = ankle - self._position(thigh, pose, world)
        knee = world["hips"] @ (mirror * [0.12, 0, 1])
        world[thigh], world[shin] = self._reach(shin, foot, reach, knee, 1)

    def _pose_arm(self, pose: Pose, side: int, world: dict[str, Array]) -> None:
        names = ("collar", "arm", "forearm", "hand", "fingers", "fingertips")
        collar, arm, forearm, hand, fingers, tips = (f"{b}_{'lr'[side]}" for b in names)
        sign = 1 - 2 * side
        mirror = array([sign, 1, 1])
        reach = mirror * (pose.hand_l, pose.hand_r)[side]
        elbow = mirror * (pose.elbow_l, pose.elbow_r)[side]
        shrug = max(reach[1] + 0.3, 0) * 22
        world[collar] = world["chest"] @ turn((0, -sign * reach[2] * 14, sign * shrug))
        world[arm], world[forearm] = self._reach(forearm, hand, reach, elbow, -1)
        wrist = array((pose.wrist_l, pose.wrist_r)[side]) * [1, sign, sign]
        world[hand] = world[forearm] @ turn(wrist)
        curl = turn((0, 0, -sign * pose.fists[side] * 95))
        world[fingers] = world[hand] @ curl
        world[tips] = world[fingers] @ curl

    def _reach(
        self, middle: str, end: str, reach: Array, pole: Array, rest_pole_z: float
    ) -> tuple[Array, Array]:
        """Rotations of a limb's two bones that span `reach`, with the joint towards `pole`."""
        upper, lower = self.offset(middle), self.offset(end)
        a, b = length(upper), length(lower)
        span, along = min(float(length(reach)), float(a + b) * 0.999), unit(reach)
        hinge = unit(cross(along, pole))
        foot_of_joint = (a * a - b * b + span * span) / (2 * span)
        joint = along * foot_of_joint + cross(hinge, along) * np.sqrt(a * a - foot_of_joint**2)

        def aim(rest: Array, posed: Array) -> Array:
            return _frame(posed, hinge) @ _frame(rest, unit(cross(rest, [0, 0, rest_pole_z]))).T

        return aim(upper, joint), aim(lower, along * span - joint)


def _frame(direction: Array, hinge: Array) -> Array:
    return np.column_stack([unit(direction), hinge, cross(unit(direction), hinge)])
