"""Lamps, windows, doors, stairs and hand-held things. Each public function shapes one."""

from random import Random

from godot_files import colour, placed
from modelling import Paint
from palette import *


def _shine(m, where, rgb, energy, reach, shadows=True):
    m.light = dict(
        groups=["lamp"] if shadows else [],
        transform=placed(*where),
        light_color=colour(*rgb),
        light_energy=energy,
        shadow_enabled=shadows,
        shadow_bias=0.06,
        distance_fade_enabled=True,
        distance_fade_begin=22.0,
        distance_fade_shadow=22.0,
        distance_fade_length=6.0,
        omni_range=reach,
        omni_attenuation=0.9,
    )


def _pendant(m, shade, bulb):
    m.rod(IRON, 0.07, 0.03, (0, 3.27, 0))
    m.rod(IRON, 0.008, 0.3, (0, 3.0, 0), sides=4)
    m.lathe(shade, [(0.03, 2.98), (0.26, 2.86), (0.05, 3.01), (0, 3.04)], (0, 0, 0))
    m.lathe(Paint("glow", bulb), [(0, 2.8), (0.045, 2.82), (0.06, 2.87), (0.025, 2.96)], (0, 0, 0))


def warm_lamp(m):
    _pendant(m, BRASS, (1.0, 0.9, 0.68))
    _shine(m, (0, 2.65, 0), (1.0, 0.82, 0.6), 1.1, 7.5)


def cold_lamp(m):
    _pendant(m, OLIVE, (0.85, 0.97, 0.95))
    _shine(m, (0, 2.65, 0), (0.74, 0.88, 0.86), 0.85, 7.5)


def red_lamp(m):
    _pendant(m, IRON, (1.0, 0.35, 0.25))
    _shine(m, (0, 2.65, 0), (1.0, 0.4, 0.26), 1.3, 8.0)


def dead_lamp(m):
    _pendant(m, IRON, (0.05, 0.05, 0.06))


def cord(m):
    """Hangs from the origin."""
    m.rod(LINEN, 0.004, 0.7, (0, -0.7, 0), sides=4)
    m.lathe(BRASS, [(0, -0.78), (0.02, -0.76), (0.006, -0.7)], (0, 0, 0), sides=6)


def locker_door(m):
    """Hinged on the origin, with slats to look out through."""
    m.box(OLIVE, (0.84, 1.36, 0.02), (0.42, 0.04, 0))
    m.box(OLIVE, (0.84, 0.14, 0.02), (0.42, 1.82, 0))
    for x in (0.05, 0.79):
        m.box(OLIVE, (0.1, 0.42, 0.02), (x, 1.4, 0))
    for slat in range(6):
        m.box(OLIVE, (0.64, 0.018, 0.012), (0.42, 1.44 + slat * 0.066, 0))
    m.box(BRASS, (0.025, 0.16, 0.03), (0.76, 1.0, 0.025))


def switch_box(m):
    """Its back is on the origin."""
    m.box(RED, (0.42, 0.56, 0.14), (0, -0.28, 0.07))
    m.rod(IRON, 0.02, 1.7, (0, 0.28, 0.03))
    m.lathe(BRASS, [(0.09, 0), (0.08, 0.04), (0, 0.06)], (0.2, 0.45, 0), (90, 0, 0))


def lever(m):
    m.rod(STEEL, 0.012, 0.22, (0, 0, 0))
    m.rod(SOOT, 0.022, 0.14, (0.07, 0.22, 0), (0, 0, 90))


def bottle(m):
    glass = Paint("metal", (0.2, 0.45, 0.25))
    m.lathe(glass, [(0, 0), (0.04, 0), (0.04, 0.17), (0.014, 0.22), (0.014, 0.29), (0, 0.29)], (0, 0, 0), sides=10)
    m.rod(LINEN, 0.041, 0.07, (0, 0.06, 0), sides=10)


def street_lamp(m):
    m.lathe(IRON, [(0.16, 0), (0.07, 0.6), (0.04, 2.9), (0.13, 3.0)], (0, 0, 0), sides=8)
    m.lathe(Paint("glow", (0.8, 0.88, 1.0)), [(0.1, 3.0), (0.18, 3.36)], (0, 0, 0), sides=4)
    m.lathe(IRON, [(0, 3.36), (0.24, 3.36), (0, 3.55)], (0, 0, 0), sides=4)
    _shine(m, (0, 3.1, 0), (0.6, 0.72, 1.0), 2.0, 11.0)


def _sash(m, panes):
    m.box(WALNUT, (1.3, 1.8, 0.04), (0, 1.2, 0))
    m.box(WALNUT, (1.46, 0.06, 0.16), (0, 1.16, 0.06))
    for row in range(4):
        for column in range(3):
            m.box(panes(row), (0.34, 0.37, 0.01), ((column - 1) * 0.385, 1.28 + row * 0.42, 0.02))


def window(m):
    dice = Random(2)
    _sash(m, lambda row: Paint("glow", tuple(c * (0.6 + 0.13 * row + dice.random() * 0.12) for c in MOONLIGHT.rgb)))
    for x in (-0.4, -0.2, 0, 0.2, 0.4):
        m.rod(IRON, 0.012, 1.76, (x, 1.22, 0.08), sides=5)


def stained_window(m):
    dice = Random(4)
    glass = ((0.5, 0.12, 0.12), (0.14, 0.22, 0.55), (0.6, 0.45, 0.13), (0.13, 0.36, 0.26))
    _sash(m, lambda _: Paint("glow", dice.choice(glass)))


def painting(m):
    """A moor under the moon."""
    dice = Random(9)
    m.box(BRASS, (1.2, 0.85, 0.04), (0, 1.55, 0))
    for band in range(7):
        sky = Paint("matt", (0.42 - band * 0.045, 0.38 - band * 0.035, 0.3 - band * 0.01))
        m.box(sky, (1.06, 0.1, 0.004), (0, 1.625 + band * 0.1, 0.021))
    m.rod(LINEN, 0.06, 0.003, (0.26, 2.14, 0.023), (90, 0, 0), 14)
    for layer, rgb in enumerate(((0.2, 0.22, 0.22), (0.09, 0.11, 0.09))):
        ridge = [1.93 - layer * 0.14 + dice.uniform(-0.06, 0.06) for _ in range(9)]
        z = 0.027 + layer * 0.003
        for step in range(8):
            left, right = -0.53 + step * 0.1325, -0.53 + (step + 1) * 0.1325
            corners = [(left, 1.625, z), (right, 1.625, z), (right, ridge[step + 1], z), (left, ridge[step], z)]
            m.face(Paint("matt", rgb), corners)


def rug(m):
    for layer, (inset, rgb) in enumerate(((0, (0.2, 0.09, 0.08)), (0.2, (0.48, 0.38, 0.22)), (0.32, (0.33, 0.11, 0.1)))):
        m.box(Paint("matt", rgb), (2.4 - inset, 0.006 + layer * 0.003, 3.6 - inset), (0, 0, 0))
    for z in (-1, 0, 1):
        m.box(Paint("matt", (0.16, 0.18, 0.25)), (0.6, 0.015, 0.6), (0, 0, z), (0, 45, 0))
        m.box(Paint("matt", (0.48, 0.38, 0.22)), (0.25, 0.018, 0.25), (0, 0, z), (0, 45, 0))


def papers(m):
    dice = Random(6)
    for sheet in range(9):
        where = (dice.gauss(0, 0.4), 0.002 + sheet * 0.001, dice.gauss(0, 0.4))
        m.box(Paint("matt", (0.6, 0.58, 0.5)), (0.21, 0.001, 0.3), where, (0, dice.uniform(0, 180), 0))


def pipes(m):
    for y, radius, paint in ((3.0, 0.07, COPPER), (2.8, 0.04, IRON)):
        m.rod(paint, radius, 6.0, (3.0, y, 0), (0, 0, 90))
        for x in (-2.9, -1, 1, 3.0):
            m.rod(IRON, radius + 0.02, 0.1, (x, y, 0), (0, 0, 90))


def radiator(m):
    for rib in range(11):
        m.cushion(ENAMEL, (0.06, 0.72, 0.14), (-0.45 + rib * 0.09, 0.1, 0))
    for x in (-0.45, 0.45):
        m.rod(IRON, 0.02, 0.12, (x, 0, 0))
    m.rod(IRON, 0.025, 1.0, (0.5, 0.7, 0), (0, 0, 90))


def railings(m):
    for bar in range(20):
        m.lathe(IRON, [(0.015, 0), (0.015, 2.2), (0.035, 2.22), (0, 2.4)], (-1.9 + bar * 0.2, 0, 0), sides=4)
    for y in (0.25, 1.95):
        m.box(IRON, (4.0, 0.04, 0.04), (0, y, 0))
    m.solid((4.0, 2.4, 0.2))


def balustrade(m):
    for bar in range(12):
        spindle = [(0.03, 0), (0.04, 0.3), (0.018, 0.45), (0.025, 1.0)]
        m.lathe(WALNUT, spindle, (-1.1 + bar * 0.2, 0, 0), sides=6)
    m.cushion(WALNUT, (2.4, 0.08, 0.12), (0, 1.0, 0))
    m.solid((2.4, 1.08, 0.12))


def flight(m):
    """Ten steps that climb 1.8 m in 3.6 m towards -z. The room's ramp is the collider."""
    for step in range(10):
        top, z = 0.18 * (step + 1) - 0.09, 1.62 - step * 0.36
        m.box(STONE, (2.4, top - 0.03, 0.36), (0, 0, z))
        m.box(OAK, (2.4, 0.03, 0.39), (0, top - 0.03, z + 0.015))
    for x in (-1.1, 1.1):
        m.rod(WALNUT, 0.03, 4.02, (x, 0.95, 1.8), (-63.43, 0, 0))


def door_frame(m):
    for side in (-1, 1):
        m.box(WALNUT, (0.13, 2.1, 0.27), (side * 0.712, 0, 0))
    m.box(WALNUT, (1.56, 0.14, 0.27), (0, 2.097, 0))
    m.box(WALNUT, (1.66, 0.04, 0.33), (0, 2.237, 0))
    m.box(WALNUT, (1.3, 0.006, 0.24), (0, 0, 0))


def door_leaf(m):
    """Hinged at the origin, reaching along +x."""
    m.box(OAK, (1.29, 2.09, 0.04), (0.65, 0.005, 0))
    for x in (0.37, 0.93):
        for y, height in ((0.28, 0.58), (1.12, 0.8)):
            m.box(WALNUT, (0.42, height, 0.05), (x, y, 0))
            m.box(OAK, (0.34, height - 0.08, 0.066), (x, y + 0.04, 0))
    m.box(BRASS, (1.2, 0.16, 0.048), (0.65, 0.03, 0))
    m.box(BRASS, (0.06, 0.2, 0.052), (1.21, 0.9, 0))
    for turn in (90, -90):
        m.lathe(BRASS, [(0.012, 0), (0.012, 0.05), (0.034, 0.07), (0.03, 0.095), (0, 0.1)], (1.21, 1.03, 0), (turn, 0, 0))


def key(m):
    m.lathe(BRASS, [(0.03, 0), (0.05, 0), (0.05, 0.014), (0.03, 0.014), (0.03, 0)], (-0.09, 0, 0))
    m.box(BRASS, (0.19, 0.014, 0.016), (0.05, 0, 0))
    for x in (0.1, 0.135):
        m.box(BRASS, (0.02, 0.014, 0.04), (x, 0, 0.025))
    m.box(RED, (0.1, 0.004, 0.055), (-0.17, 0, 0.03), (0, 25, 0))


def fuse(m):
    m.rod(ENAMEL, 0.035, 0.2, (0.1, 0.04, 0), (0, 0, 90), 10)
    m.rod(RED, 0.037, 0.05, (0.025, 0.04, 0), (0, 0, 90), 10)
    for x in (-0.08, 0.12):
        m.rod(BRASS, 0.04, 0.04, (x, 0.04, 0), (0, 0, 90), 10)


def cartridges(m):
    m.box(RED, (0.18, 0.06, 0.11), (0, 0, 0))
    m.box(LINEN, (0.1, 0.035, 0.114), (0, 0.012, 0))
    for slot in range(8):
        where = (-0.06 + slot % 4 * 0.04, 0.06, -0.025 + slot // 4 * 0.05)
        m.lathe(BRASS, [(0.011, 0), (0.011, 0.025), (0, 0.045)], where, sides=6)


def dressing(m):
    m.cushion(Paint("metal", (0.2, 0.5, 0.3)), (0.3, 0.11, 0.2), (0, 0, 0))
    for size in ((0.12, 0.004, 0.036), (0.036, 0.005, 0.12)):
        m.box(LINEN, size, (0, 0.11, 0))
    m.box(LINEN, (0.06, 0.04, 0.204), (0, 0.03, 0))


def ledger(m):
    m.box(VELVET, (0.52, 0.012, 0.36), (0, 0, 0))
    for side in (-1, 1):
        m.cushion(LINEN, (0.245, 0.03, 0.33), (side * 0.122, 0.012, 0))
    for line in range(7):
        m.box(SOOT, (0.16 - line % 3 * 0.02, 0.001, 0.005), (-0.12, 0.042, -0.11 + line * 0.033))
    m.rod(IRON, 0.006, 0.17, (0.18, 0.048, 0.08), (0, -40, 90))


def pistol(m):
    """Held in a gloved hand, pointing along -z."""
    m.cushion(STEEL, (0.03, 0.034, 0.2), (0, 0, -0.06))
    m.box(IRON, (0.026, 0.016, 0.15), (0, -0.014, -0.05))
    m.rod(STEEL, 0.008, 0.03, (0, 0.018, -0.145), (-90, 0, 0))
    for x, z in ((0, -0.145), (-0.007, 0.025), (0.007, 0.025)):
        m.box(IRON, (0.005, 0.007, 0.008), (x, 0.033, z))
    m.box(IRON, (0.008, 0.005, 0.045), (0, -0.042, -0.04))
    m.cushion(WALNUT, (0.03, 0.11, 0.048), (0, -0.11, 0.04), (-14, 0, 0))
    glove = Paint("matt", (0.3, 0.21, 0.15))
    hand = [(0, 0), (0.028, 0.008), (0.036, 0.04), (0.03, 0.075), (0, 0.086)]
    m.lathe(glove, hand, (0.004, -0.1, 0.036), (-14, 0, 0), stretch=(0.9, 1, 1.25))
    m.lathe(glove, [(0.012, 0), (0.01, 0.06), (0, 0.07)], (-0.02, -0.026, 0.05), (-85, 0, 0), 8)
    m.lathe(BLANKET, [(0, 0), (0.033, 0), (0.05, 0.35)], (0.008, -0.068, 0.065), (112, 14, 0))


def note(m):
    m.box(LINEN, (0.21, 0.003, 0.28), (0, 0, 0))
    for line in range(6):
        m.box(SOOT, (0.15 - line % 3 * 0.02, 0.001, 0.005), (0, 0.003, -0.09 + line * 0.033))


def visitor(m):
    """The player from the hips up, facing -z, for the spectator's camera."""
    jacket, skin = Paint("matt", (0.7, 0.5, 0.16)), Paint("matt", (0.72, 0.54, 0.43))
    torso = [(0, 0.82), (0.2, 0.84), (0.18, 1.1), (0.22, 1.38), (0.14, 1.47), (0.06, 1.5)]
    m.lathe(jacket, torso, (0, 0, 0), stretch=(1, 1, 0.65))
    skull = [(0.045, 1.46), (0.05, 1.53), (0.09, 1.59), (0.095, 1.67), (0.06, 1.73), (0, 1.74)]
    m.lathe(skin, skull, (0, 0, 0))
    m.lathe(WALNUT, [(0.085, 1.56), (0.105, 1.68), (0.07, 1.75), (0, 1.765)], (0, 0, 0.022))
    for side in (-1, 1):
        arm = [(0, -0.03), (0.06, 0.02), (0.045, 0.42), (0, 0.44)]
        m.lathe(jacket, arm, (side * 0.2, 1.39, 0), (-78, side * 16 - 14, 0), 8)


def visitor_leg(m):
    """Hangs from the hip at the origin."""
    m.lathe(BLANKET, [(0.055, -0.82), (0.07, -0.45), (0.095, 0)], (0, 0, 0), sides=8)
    m.cushion(WALNUT, (0.11, 0.09, 0.27), (0, -0.88, -0.05))


def paraffin(m):
    m.lathe(RED, [(0, 0), (0.11, 0), (0.11, 0.22), (0.03, 0.3), (0.03, 0.33), (0, 0.33)], (0, 0, 0))
    m.rod(LINEN, 0.112, 0.08, (0, 0.07, 0), sides=12)
    m.rod(BRASS, 0.012, 0.16, (0.07, 0.22, 0), (0, 0, -40))
