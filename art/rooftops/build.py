"""Draws the side-on example's sky, tiles and characters: python3 art/rooftops/build.py"""

import math
import random
from pathlib import Path

FOLDER = Path(__file__).parents[2] / "godot_project/examples/13_rooftops"
TILE = 32
FRAME = 64


def svg(width, height, parts, scale=1):
    size = f'width="{width * scale}" height="{height * scale}" viewBox="0 0 {width} {height}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>\n' + "\n".join(parts) + "\n</svg>\n"


def rect(x, y, width, height, fill, radius=0):
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}" fill="{fill}"/>'


def circle(x, y, radius, fill, opacity=1):
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{fill}" opacity="{opacity}"/>'


def path(outline, fill):
    return f'<path d="{outline}" fill="{fill}"/>'


def line(points, colour, width):
    listed = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    ends = 'stroke-linecap="round" stroke-linejoin="round"'
    return f'<polyline points="{listed}" fill="none" stroke="{colour}" stroke-width="{width}" {ends}/>'


def group(transform, parts):
    return f'<g transform="{transform}">{"".join(parts)}</g>'


def sky():
    dice = random.Random(3)
    stops = zip([0, 0.55, 1], ["#0e1433", "#33346e", "#a35f7d"])
    shades = "".join(f'<stop offset="{at}" stop-color="{colour}"/>' for at, colour in stops)
    parts = [
        f'<linearGradient id="dusk" x2="0" y2="1">{shades}</linearGradient>',
        rect(0, 0, 1280, 720, "url(#dusk)"),
    ]
    for _ in range(70):
        place = dice.uniform(0, 1280), dice.uniform(0, 380)
        star = circle(*place, dice.choice([0.8, 1.1, 1.6]), "#fff", dice.choice([0.4, 0.8]))
        if place[0] > 700 or place[1] > 190:  # Clear of the text.
            parts.append(star)
    parts += [circle(860, 170, radius, "#dfe4ff", 0.035) for radius in range(60, 150, 14)]
    parts.append(circle(860, 170, 48, "#f4f1dc"))
    parts += [circle(x, y, r, "#dcd8bf") for x, y, r in [(846, 156, 9), (876, 184, 7), (850, 192, 4)]]
    for colour, highest, lowest in [("#383668", 330, 450), ("#282a52", 450, 560)]:
        x = -20
        while x < 1280:
            width, top = dice.randrange(50, 110), dice.randrange(highest, lowest)
            peak = dice.choice([0, 22, 34, 70])
            parts.append(path(f"M{x} 720V{top}l{width / 2} -{peak}l{width / 2} {peak}V720z", colour))
            for _ in range(dice.randrange(3)):
                place = x + dice.randrange(8, width - 12), top + dice.randrange(12, 90)
                parts.append(rect(*place, 4, 7, "#a98a6c"))
            x += width - 2
    return svg(1280, 720, parts)


def tiles():
    bricks = [rect(0, 0, 32, 32, "#2b2338")]
    for row in range(4):
        edges = [0, 16, 32] if row % 2 else [0, 8, 24, 32]
        for left, right in zip(edges, edges[1:]):
            shade = "#473750" if (row, left) in [(1, 0), (2, 8)] else "#3e3149"
            gap = 0 if (right, row % 2) == (32, 0) else 1
            bricks.append(rect(left, row * 8, right - left - gap, 7, shade))

    def window(glass):
        pane = path("M10 27V13a6 6 0 0 1 12 0V27z", glass)
        bars = [rect(15.5, 7, 1, 20, "#221b2d"), rect(10, 16, 12, 1, "#221b2d")]
        return [*bricks, path("M8 28V13a8 8 0 0 1 16 0V28z", "#221b2d"), pane, *bars, rect(6, 28, 20, 2, "#6d6488")]

    coping = [*bricks, rect(0, 0, 32, 9, "#221b2d"), rect(0, 0, 32, 7, "#6d6f9c"), rect(0, 0, 32, 2, "#b4bbe6")]
    plank = [
        line([(6, 6), (16, 15), (26, 6)], "#5b3d33", 2),
        rect(0, 0, 32, 7, "#8d5f43"),
        rect(0, 0, 32, 2, "#d19f6e"),
        rect(31, 0, 1, 7, "#5b3d33"),
    ]
    slope = [path("M0 32L32 0V32z", "#3e3149"), path("M0 32L32 0V9L9 32z", "#6d6f9c"), path("M0 32L32 0V3L3 32z", "#b4bbe6")]
    attic = [rect(0, 0, 32, 32, "#3e3149")]
    eave = [*attic, path("M0 0H9L0 9z", "#6d6f9c"), path("M0 0H3L0 3z", "#b4bbe6")]
    shadow = [rect(0, 0, 32, 32, "#171428"), rect(0, 7, 15, 1, "#1f1b33"), rect(16, 23, 15, 1, "#1f1b33")]

    def mirrored(parts):
        return [group("translate(32) scale(-1 1)", parts)]

    kinds = [bricks, coping, window("#ffc96b"), window("#30406b"), plank, slope, mirrored(slope), eave, mirrored(eave), attic, shadow]
    return svg(TILE * len(kinds), TILE, [group(f"translate({TILE * at})", kind) for at, kind in enumerate(kinds)])


def limb(start, angles, length):
    """The joints of a limb, whose `angles` are degrees forwards from straight down."""
    joints = [start]
    for angle in map(math.radians, angles):
        x, y = joints[-1]
        joints.append((x + length * math.sin(angle), y + length * math.cos(angle)))
    return joints


def poses():
    """Each is the bob, the lean, two legs and two arms: 2 of idle, 6 of run, jump, fall and 3 of attack."""
    standing = [(8, 2), (-6, -8)]
    for bob in [0, 0.8]:
        yield bob, 0, standing, [(5, 50), (-8, 5)]
    for step in range(6):
        phases = [math.tau * (step / 6 + half) for half in [0, 0.5]]
        legs = [(42 * math.sin(at), 42 * math.sin(at) - 35 - 35 * math.cos(at)) for at in phases]
        arms = [(-40 * math.sin(at), 65 - 40 * math.sin(at)) for at in phases]
        yield 1.2 * abs(math.sin(phases[0])), 9, legs, arms
    yield -1, 6, [(75, -15), (-15, -45)], [(-45, 10), (110, 150)]
    yield -1, -4, [(30, 5), (-20, -35)], [(105, 135), (-105, -140)]
    for lean, arm in [(-8, (170, 200)), (14, (90, 90)), (8, (45, 60))]:
        yield 1, lean, [(30, 5), (-22, -30)], [arm, (-35, 10)]


def figure(pose, coat, dark, head, holds):
    """Facing right, with its feet at the origin."""
    bob, lean, legs, arms = pose
    near, far = [limb((0, -11), arm, 5.5) for arm in arms]
    trunk = [line(far, dark, 4), rect(-6, -15, 12, 17, coat, 5), rect(-6, -3, 12, 2, dark), *head]
    trunk += [*holds(near), line(near, dark, 5), line(near, coat, 3.4), circle(*near[-1], 2.1, "#f0c39b")]
    strides = [line(limb((0, bob - 15), leg, 6.5), dark, 4.6) for leg in legs]
    return [*strides, group(f"translate(0 {bob - 15:.1f}) rotate({lean})", trunk)]


def sheet(*look):
    frames = [figure(pose, *look) for pose in poses()]
    placed = [group(f"translate({FRAME * at + FRAME // 2} {FRAME - 2})", parts) for at, parts in enumerate(frames)]
    return svg(FRAME * len(frames), FRAME, placed, 2)


def guard():
    head = [
        circle(0.5, -20, 6.5, "#f0c39b"),
        path("M-7 -21a7.5 8.5 0 0 1 15 0h3v2h-20v-2z", "#c9d2e8"),
        path("M0 -29q-6 -6 -10 1q5 -3 10 1z", "#ffc96b"),
        circle(4, -17.6, 1, "#221b2d"),
    ]

    def club(arm):
        (x0, y0), (x1, y1) = arm[-2:]
        return [line([(x1, y1), (x1 + 1.8 * (x1 - x0), y1 + 1.8 * (y1 - y0))], "#d19f6e", 3)]

    return sheet("#d1495b", "#6e2639", head, club)


def thief():
    head = [
        path("M-5 -24l-9 3l8 4z", "#35c4a5"),
        circle(0.5, -20, 7, "#35c4a5"),
        rect(0, -22.5, 7.6, 4.6, "#f0c39b", 2),
        circle(4.6, -20.2, 1.1, "#221b2d"),
    ]
    return sheet("#35c4a5", "#1b6f6e", head, lambda arm: [])


def jewel():
    glow = [circle(24, 24, radius, "#ffe08a", 0.07) for radius in range(12, 25, 3)]
    facets = [
        path("M13 21l5 -7h12l5 7l-11 14z", "#f2a93b"),
        path("M13 21l5 -7h12l5 7z", "#ffe08a"),
        path("M19 21l5 -7l5 7l-5 14z", "#fff3c4"),
    ]
    return svg(48, 48, glow + facets)


if __name__ == "__main__":
    for draw in [sky, tiles, guard, thief, jewel]:
        (FOLDER / f"{draw.__name__}.svg").write_text(draw())
