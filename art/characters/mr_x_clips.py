"""Mr. X's animations. Each action starts and ends in his idle stance, so no foot slides."""

from dataclasses import replace
from math import sin, tau

from .gait import Gait
from .maths import Triple, ramp
from .posing import Clip, Pose, keyed

STAND = Pose(
    shift=(0, -0.02, 0),
    spine=(6, 0, 0),
    head=(4, 0, 0),
    foot_l=(0.03, 0, 0.04),
    foot_r=(0.03, 0, -0.04),
    hand_l=(0.13, -0.775, 0.07),
    hand_r=(0.13, -0.775, 0.07),
    fists=(0.4, 0.4),
)


def clips() -> list[Clip]:
    return [
        Clip("idle", 4, _idle, loops=True),
        *_gaits(),
        _search(),
        _attack(),
        _stun(),
        _door_open(),
        _door_bang(),
    ]


def _idle(seconds: float) -> Pose:
    breath, sway = sin(tau * seconds / 4), sin(tau * seconds / 4 + 1) - sin(1)
    return replace(
        STAND,
        shift=(0.008 * sway, -0.02 + 0.004 * breath, 0),
        spine=(6 - 1.8 * breath, 1.2 * sway, 0),
        head=(4 - breath, 0, 0.8 * sway),
        fists=(0.4 + 0.08 * breath, 0.4 - 0.2 * sway),
    )


def _gaits() -> list[Clip]:
    stalking = replace(STAND, shift=(0, -0.055, 0), hips=(2, 0, 0), fists=(0.6, 0.6))
    bearing_down = replace(
        STAND,
        shift=(0, -0.095, 0),
        hips=(5, 0, 0),
        spine=(9, 0, 0),
        hand_l=(0.14, -0.73, 0.05),
        hand_r=(0.14, -0.73, 0.05),
        fists=(1, 1),
    )
    walk = Gait(
        speed=1.5, seconds=4 / 3, planted=0.58, ahead=0.45, lift=0.07,
        bob=0.03, push=42, swing=0.17, twist=6, posture=stalking,
    )  # fmt: skip
    stride = Gait(
        speed=3.5, seconds=0.8, planted=0.5, ahead=0.55, lift=0.11,
        bob=0.045, push=55, swing=0.3, twist=9, posture=bearing_down,
    )  # fmt: skip
    return [walk.clip("walk"), stride.clip("stride")]


def _search() -> Clip:
    """He peers right, then left, shuffling round as the tree's sweep turns his body."""
    right = replace(STAND, shift=(-0.03, -0.08, 0.02), spine=(19, -14, 4), head=(13, -34, 9))
    left = replace(STAND, shift=(0.03, -0.06, 0.02), spine=(14, 14, -4), head=(7, 36, -8))
    peering = keyed(
        (0, STAND),
        (0.5, right),
        (0.95, replace(right, head=(17, -42, 3))),
        (1.9, left),
        (2.4, replace(left, head=(2, 44, -13))),
        (3, STAND),
    )

    def step(rest: Triple, seconds: float, *peaks: float) -> Triple:
        lift = sum(float(ramp(abs(seconds - peak), 0.17, 0)) for peak in peaks)
        return rest[0], 0.07 * lift, rest[2]

    def pose_at(seconds: float) -> Pose:
        return replace(
            peering(seconds),
            foot_l=step(STAND.foot_l, seconds, 0.48, 1.16, 1.8, 2.83),
            foot_r=step(STAND.foot_r, seconds, 0.17, 1.48, 2.1, 2.53),
        )

    return Clip("search", 3, pose_at, loops=True)


def _attack() -> Clip:
    """The fist is held high for long enough to dodge, and lands at 0.7 s."""
    drawn = replace(
        STAND,
        shift=(-0.05, -0.06, -0.1),
        hips=(-2, -18, 0),
        spine=(-6, -30, -7),
        head=(6, -6, 0),
        hand_r=(0.3, 0.3, -0.14),
        elbow_r=(1, -0.45, -0.6),
        hand_l=(0.02, -0.34, 0.52),
        elbow_l=(1, -0.6, -0.3),
        fists=(0.3, 1),
    )
    coiled = replace(drawn, spine=(-8, -36, -8), hand_r=(0.28, 0.35, -0.2), foot_l=(0.03, 0.1, 0.2))
    blow = replace(
        STAND,
        shift=(0.04, -0.2, 0.2),
        hips=(12, 14, 0),
        spine=(20, 26, 5),
        head=(16, 4, 0),
        foot_l=(0.03, 0, 0.5),
        heels=(0, 22),
        hand_r=(-0.12, -0.24, 0.73),
        elbow_r=(1, -0.2, -0.3),
        hand_l=(0.24, -0.56, -0.2),
        fists=(0.9, 1),
    )
    through = replace(
        blow, shift=(0.06, -0.24, 0.23), spine=(26, 36, 7), hand_r=(-0.36, -0.5, 0.44)
    )
    rising = replace(STAND, shift=(-0.03, -0.07, 0.04), spine=(12, 8, 0), foot_l=(0.03, 0.08, 0.28))
    poses = keyed(
        (0, STAND),
        (0.14, replace(STAND, hand_r=(0.26, -0.42, 0.2), elbow_r=(0.7, -0.3, -1), fists=(0.4, 1))),
        (0.36, drawn),
        (0.55, coiled),
        (0.7, blow),
        (0.84, through),
        (1.02, replace(blow, hand_r=(-0.1, -0.66, 0.3), elbow_r=(0.6, 0, -1))),
        (1.24, rising),
        (1.42, STAND),
        (1.5, STAND),
    )
    return Clip("attack", 1.5, poses)


def _stun() -> Clip:
    struck = replace(
        STAND,
        shift=(0, -0.05, -0.1),
        spine=(-16, 10, 4),
        head=(-24, 12, 8),
        hand_l=(0.3, -0.55, 0.25),
        hand_r=(0.28, -0.5, 0.3),
        fists=(0.1, 0.1),
    )
    stumbling = replace(
        struck,
        shift=(0.04, -0.1, -0.14),
        spine=(8, 0, 0),
        head=(10, 0, 0),
        foot_r=(0.03, 0.1, -0.42),
        heels=(0, 25),
    )
    caught = replace(
        STAND,
        shift=(0, -0.26, -0.28),
        spine=(22, -6, 0),
        head=(26, 0, -6),
        foot_r=(0.03, 0, -0.95),
        heels=(0, 50),
        hand_l=(0.02, -0.62, 0.26),
    )
    kneeling = replace(
        caught,
        shift=(0, -0.61, -0.4),
        hips=(14, 0, 0),
        spine=(34, -4, 0),
        head=(48, 0, -5),
        heels=(0, 68),
        hand_l=(-0.08, -0.44, 0.1),
        elbow_l=(1, 0, -0.5),
        wrist_l=(-35, 0, 0),
        hand_r=(0.08, -0.78, 0.06),
        fists=(0.4, 0.9),
    )
    heaving = replace(kneeling, spine=(28, -4, 0), head=(40, 6, 4), hand_l=(-0.08, -0.48, 0.14))
    glaring = replace(heaving, spine=(22, 0, 0), head=(2, 0, 0), hand_l=(-0.08, -0.52, 0.18))
    pushing = replace(caught, shift=(0.03, -0.27, -0.2), spine=(28, 0, 0), head=(4, 0, 0))
    stepping = replace(
        STAND, shift=(0.04, -0.06, -0.04), spine=(14, 0, 0), foot_r=(0.03, 0.1, -0.4), heels=(0, 25)
    )
    breaths = [(1.5 + 0.8 * i, heaving if i % 2 else kneeling) for i in range(5)]
    poses = keyed(
        (0, STAND),
        (0.16, struck),
        (0.45, stumbling),
        (0.75, caught),
        (1.15, replace(kneeling, spine=(40, -4, 0), head=(56, 0, -5))),
        *breaths,
        (5.6, glaring),
        (6.1, glaring),
        (6.9, pushing),
        (7.3, stepping),
        (7.65, replace(STAND, head=(2, 0, 12))),
        (8, STAND),
    )
    return Clip("stun", 8, poses)


def _door_open() -> Clip:
    """His palm meets the leaf at 0.35 s."""
    reaching = replace(
        STAND,
        shift=(0, -0.04, 0.03),
        spine=(10, -10, 0),
        head=(10, 0, 0),
        hand_l=(-0.08, -0.36, 0.46),
        elbow_l=(0.7, -1, -0.4),
        wrist_l=(0, -75, 55),
        fists=(0.08, 0.6),
    )
    pushing = replace(
        reaching, shift=(0, -0.05, 0.08), spine=(14, -18, 0), hand_l=(-0.06, -0.3, 0.7)
    )
    return Clip("door_open", 0.8, keyed((0, STAND), (0.3, reaching), (0.48, pushing), (0.8, STAND)))


def _door_bang() -> Clip:
    """Three blows, at 0.5, 1.0 and 1.5 s."""
    raised = replace(
        STAND,
        shift=(0, -0.05, -0.03),
        hips=(0, -8, 0),
        spine=(2, -18, -4),
        head=(10, 0, 0),
        hand_r=(0.16, 0.24, 0.14),
        elbow_r=(0.7, -1, 0.3),
        hand_l=(0.16, -0.7, 0.14),
        fists=(1, 1),
    )
    blow = replace(
        raised,
        shift=(0, -0.1, 0.08),
        hips=(4, 6, 0),
        spine=(17, 14, 3),
        head=(16, 0, 0),
        hand_r=(-0.06, -0.1, 0.56),
        elbow_r=(0.6, -1, 0),
        hand_l=(0.18, -0.72, -0.06),
    )
    blows = [
        (at + offset, pose)
        for at in (0.5, 1.0, 1.5)
        for offset, pose in ((-0.14, raised), (0, blow), (0.09, blow))
    ]
    lifting = replace(STAND, hand_r=(0.1, -0.36, 0.36), elbow_r=(0.6, -0.7, -0.6), fists=(1, 1))
    poses = keyed((0, STAND), (0.17, lifting), *blows, (1.8, lifting), (2.1, STAND))
    return Clip("door_bang", 2.1, poses)
