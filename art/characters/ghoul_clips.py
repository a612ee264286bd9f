"""The ghoul's animations."""

from dataclasses import replace
from math import sin, tau

from .gait import Gait
from .posing import Clip, Pose, keyed

HUNCH = Pose(
    shift=(0, -0.09, -0.04),
    hips=(10, 0, 0),
    spine=(42, 0, 0),
    head=(-4, 0, 10),
    foot_l=(0.05, 0, 0.08),
    foot_r=(0.05, 0, -0.08),
    hand_l=(0.1, -0.63, 0.14),
    hand_r=(0.1, -0.58, 0.2),
    elbow_l=(0.8, 0, -1),
    elbow_r=(0.8, 0, -1),
    wrist_l=(0, -50, 0),
    wrist_r=(0, -50, 0),
)


def clips() -> list[Clip]:
    loping = replace(
        HUNCH,
        shift=(0, -0.11, 0),
        hips=(20, 0, 0),
        head=(-8, 0, 0),
        hand_l=(0.14, -0.48, 0.14),
        hand_r=(0.14, -0.48, 0.14),
    )
    walk = Gait(
        speed=1.2, seconds=1.1, planted=0.6, ahead=0.33, lift=0.06,
        bob=0.02, push=35, swing=0.13, twist=9, posture=HUNCH,
    )  # fmt: skip
    run = Gait(
        speed=4.0, seconds=0.6, planted=0.34, ahead=0.36, lift=0.24,
        bob=0.04, push=50, swing=0.3, twist=12, posture=loping,
    )  # fmt: skip
    return [
        Clip("idle", 3, _idle, loops=True),
        walk.clip("walk"),
        run.clip("run"),
        _attack(),
        _death(),
    ]


def _idle(seconds: float) -> Pose:
    sway, pant = sin(tau * seconds / 3), sin(tau * seconds)
    twitch = sin(tau * seconds / 1.5) ** 15
    return replace(
        HUNCH,
        shift=(0.03 * sway, -0.09 + 0.006 * pant, -0.04),
        spine=(42 - 2.5 * pant, 7 * sway, -3 * sway),
        head=(-4 + 2 * pant, 20 * sway + 9 * twitch, 10 + 12 * twitch),
        fists=(0.3 + 0.15 * pant, 0.3 + 0.25 * twitch),
    )


def _attack() -> Clip:
    """The claws land at 0.3 s."""
    reared = replace(
        HUNCH,
        shift=(0, -0.05, -0.08),
        hips=(2, -12, 0),
        spine=(4, -28, -6),
        head=(-14, 0, 0),
        hand_r=(0.3, 0.34, -0.04),
        elbow_r=(1, -0.4, -0.6),
        hand_l=(0.16, -0.26, 0.44),
        fists=(0.15, 0.1),
    )
    slash = replace(
        HUNCH,
        shift=(0, -0.15, 0.1),
        hips=(16, 12, 0),
        spine=(38, 24, 6),
        hand_r=(-0.05, 0, 0.67),
        elbow_r=(1, 0, -0.3),
        hand_l=(0.24, -0.44, -0.14),
        fists=(0.4, 0.25),
    )
    through = replace(slash, spine=(48, 36, 8), hand_r=(-0.34, -0.44, 0.3), fists=(0.4, 0.6))
    return Clip(
        "attack",
        0.8,
        keyed((0, HUNCH), (0.18, reared), (0.3, slash), (0.42, through), (0.8, HUNCH)),
    )


def _death() -> Clip:
    struck = replace(
        HUNCH,
        shift=(0, -0.04, -0.06),
        hips=(-4, 0, 0),
        spine=(-20, 12, 0),
        head=(-42, 10, 0),
        hand_l=(0.42, -0.3, 0.2),
        hand_r=(0.38, -0.2, 0.3),
        fists=(0.05, 0.05),
    )
    kneeling = replace(
        HUNCH,
        shift=(0, -0.46, 0.06),
        foot_l=(0.08, 0, -0.3),
        foot_r=(0.05, 0, -0.36),
        hips=(8, 0, 0),
        spine=(14, 6, 0),
        head=(10, 0, 22),
        heels=(72, 72),
        hand_l=(0.16, -0.64, 0),
        hand_r=(0.16, -0.62, 0.1),
    )
    fallen = replace(
        kneeling,
        shift=(0, -0.83, 0.16),
        hips=(86, 0, 0),
        spine=(5, 0, 8),
        head=(88, 20, 0),
        heels=(100, 100),
        foot_l=(0.2, 0, -0.86),
        foot_r=(0.05, 0, -0.88),
        hand_l=(0.3, -0.1, 0.4),
        hand_r=(0.24, -0.1, -0.58),
        elbow_l=(1, 0.1, -0.5),
        elbow_r=(1, 0.1, 0.3),
        wrist_l=(0, 0, 0),
        wrist_r=(0, 0, 0),
        fists=(0.15, 0.3),
    )
    toppling = replace(
        kneeling,
        shift=(0, -0.6, 0.13),
        hips=(46, 0, 0),
        head=(44, 10, 10),
        foot_l=(0.14, 0, -0.66),
        foot_r=(0.05, 0, -0.7),
        hand_l=(0.3, -0.4, 0.24),
        hand_r=(0.26, -0.46, -0.24),
    )
    bounced = replace(fallen, spine=(-3, 0, 8), head=(72, 16, 0))
    poses = keyed(
        (0, HUNCH),
        (0.18, struck),
        (0.6, kneeling),
        (0.82, toppling),
        (1.0, fallen),
        (1.12, bounced),
        (1.3, fallen),
    )
    return Clip("death", 1.4, poses)
