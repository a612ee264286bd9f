"""Walk cycles whose planted foot moves at exactly the ground's speed."""

from dataclasses import dataclass, replace
from math import cos, pi, sin, tau

from .maths import Triple, ramp
from .posing import Clip, Pose


@dataclass(frozen=True)
class Gait:
    """Metres, seconds and degrees. The left heel lands as the cycle starts."""

    speed: float
    seconds: float  # for two steps
    planted: float  # the share of the cycle that a foot is down
    ahead: float  # how far in front a foot lands
    lift: float
    bob: float
    push: float  # the heel's angle on leaving the floor
    swing: float  # of the hands
    twist: float  # of the shoulders
    posture: Pose

    def clip(self, name: str) -> Clip:
        return Clip(name, self.seconds, self._pose_at, loops=True)

    def _foot(self, phase: float) -> tuple[Triple, float]:
        cycle = self.speed * self.seconds
        if phase < self.planted:
            t = phase / self.planted
            heel = -16 * ramp(t, 0.2, 0) + self.push * max((t - 0.55) / 0.45, 0) ** 1.6
            return (-0.02, 0, self.ahead - cycle * phase), float(heel)
        t = (phase - self.planted) / (1 - self.planted)
        # Over the ground the foot eases from one print to the next, so it lands without a skid.
        eased = 0.5 * float(ramp(t, 0, 1)) + 0.5 * t
        heel = self.push + 14 * sin(pi * min(t * 2, 1)) - (self.push + 16) * ramp(t, 0.15, 0.95)
        lift = self.lift * sin(pi * t) ** 0.8
        return (-0.02, lift, self.ahead + cycle * (eased - phase)), float(heel)

    def _hand(self, rest: Triple, forwards: float) -> Triple:
        reach = self.swing * forwards
        return rest[0] - 0.12 * reach, rest[1] + 0.9 * reach**2 + 0.14 * reach, rest[2] + reach

    def _pose_at(self, seconds: float) -> Pose:
        phase = seconds / self.seconds % 1
        (left, left_heel), (right, right_heel) = self._foot(phase), self._foot((phase + 0.5) % 1)
        stride, sway = cos(tau * phase), sin(tau * phase)
        # A walker is highest over the planted foot, and a runner lowest.
        drop = cos(2 * tau * (phase - (0.03 if self.planted >= 0.5 else self.planted / 2)))
        lagging = cos(tau * (phase - 0.04))
        base = self.posture
        return replace(
            base,
            shift=(0.028 * sway, base.shift[1] - self.bob * drop, base.shift[2]),
            hips=(base.hips[0], -self.twist * stride, 2.5 * sway),
            spine=(base.spine[0] + 1.5 * drop, 2 * self.twist * lagging, -5 * sway),
            head=(base.head[0] + 0.8 * drop, base.head[1], base.head[2]),
            foot_l=left,
            foot_r=right,
            heels=(left_heel, right_heel),
            hand_l=self._hand(base.hand_l, -lagging),
            hand_r=self._hand(base.hand_r, lagging),
        )
