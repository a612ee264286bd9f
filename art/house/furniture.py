"""The furniture. Each public function shapes one prop, named after it."""

from random import Random

from modelling import Paint
from palette import *

_CORNERS = ((-1, -1), (-1, 1), (1, -1), (1, 1))
_BINDINGS = ((0.4, 0.14, 0.12), (0.17, 0.28, 0.2), (0.18, 0.2, 0.33), (0.5, 0.4, 0.25), (0.25, 0.17, 0.12))


def _legs(m, paint, width, depth, height, radius=0.035):
    profile = [(radius * 0.6, 0), (radius, height * 0.65), (radius * 0.6, height * 0.72), (radius * 1.2, height)]
    for x, z in _CORNERS:
        m.lathe(paint, profile, (x * width / 2, 0, z * depth / 2), sides=6)


def _table(m, paint, width, depth):
    _legs(m, paint, width - 0.16, depth - 0.16, 0.7, 0.045)
    m.box(paint, (width - 0.1, 0.1, depth - 0.1), (0, 0.65, 0))
    m.cushion(paint, (width, 0.05, depth), (0, 0.75, 0))
    m.solid((width, 0.8, depth))


def _drawers(m, paint, width, depth, height, rows, x=0.0):
    m.box(paint, (width, height, depth), (x, 0, 0))
    step = (height - 0.08) / rows
    for row in range(rows):
        m.box(paint, (width - 0.07, step - 0.035, 0.03), (x, 0.07 + row * step, depth / 2))
        m.box(BRASS, (0.1, 0.02, 0.03), (x, 0.07 + (row + 0.55) * step, depth / 2 + 0.025))


def _shelves(m, paint, width, depth, levels, height):
    for side in (-1, 1):
        m.box(paint, (0.05, height, depth), (side * (width - 0.05) / 2, 0, 0))
    for level in (*levels, height - 0.04):
        m.box(paint, (width - 0.1, 0.035, depth - 0.01), (0, level, 0))
    m.solid((width, height, depth))


def _candle(m, x, y, z):
    m.lathe(BRASS, [(0.06, 0), (0.012, 0.04), (0.012, 0.16), (0.035, 0.19), (0, 0.19)], (x, y, z), sides=6)
    m.rod(LINEN, 0.015, 0.14, (x, y + 0.19, z), sides=6)
    m.lathe(FLAME, [(0, 0), (0.012, 0.015), (0, 0.055)], (x, y + 0.335, z), sides=5)


def _seat(m, width):
    _legs(m, WALNUT, width - 0.15, 0.65, 0.16)
    m.cushion(VELVET, (width - 0.05, 0.2, 0.8), (0, 0.14, 0))
    places = round(width / 0.75)
    for place in range(places):
        each = (width - 0.34) / places
        x = (place - (places - 1) / 2) * each
        m.cushion(VELVET, (each, 0.15, 0.66), (x, 0.33, 0.08))
        m.cushion(VELVET, (each, 0.62, 0.2), (x, 0.36, -0.24), (-7, 0, 0))
    for side in (-1, 1):
        m.cushion(VELVET, (0.18, 0.4, 0.8), (side * (width / 2 - 0.09), 0.28, 0))
    m.solid((width, 0.9, 0.8))


def table(m):
    _table(m, PINE, 1.8, 0.9)


def side_table(m):
    _table(m, OAK, 0.8, 0.55)


def dining_table(m):
    _table(m, WALNUT, 4.2, 1.2)
    m.box(LINEN, (4.0, 0.005, 0.4), (0, 0.8, 0))
    for x in (-1.4, 0, 1.4):
        for z in (-0.39, 0.39):
            m.lathe(ENAMEL, [(0.07, 0), (0.13, 0.02), (0.07, 0.008), (0, 0.008)], (x, 0.8, z))
    for x in (-0.7, 0.7):
        _candle(m, x, 0.8, 0)


def chair(m):
    _legs(m, OAK, 0.38, 0.38, 0.43, 0.024)
    m.cushion(OAK, (0.46, 0.05, 0.46), (0, 0.42, 0))
    for x in (-0.19, -0.065, 0.065, 0.19):
        m.box(OAK, (0.035, 0.48, 0.025), (x, 0.46, -0.2), (-5, 0, 0))
    m.box(OAK, (0.45, 0.09, 0.035), (0, 0.9, -0.24))
    m.solid((0.46, 0.9, 0.46))


def desk(m):
    for x in (-0.62, 0.62):
        _drawers(m, WALNUT, 0.48, 0.74, 0.75, 3, x)
    m.box(WALNUT, (0.8, 0.5, 0.03), (0, 0.25, -0.33))
    m.cushion(WALNUT, (1.8, 0.05, 0.85), (0, 0.75, 0))
    m.box(Paint("matt", (0.14, 0.26, 0.19)), (0.9, 0.003, 0.55), (0, 0.8, 0))
    for sheet, turn in enumerate((12, -9, 31)):
        m.box(LINEN, (0.21, 0.002, 0.3), (-0.62, 0.801 + sheet * 0.003, 0.05), (0, turn, 0))
    _candle(m, 0.68, 0.8, -0.2)
    m.solid((1.8, 0.8, 0.85))


def bookcase(m):
    dice, levels = Random(3), (0.08, 0.52, 0.96, 1.4, 1.84)
    _shelves(m, WALNUT, 1.6, 0.4, levels, 2.3)
    m.box(WALNUT, (1.5, 2.26, 0.02), (0, 0, -0.18))
    for level in levels:
        x = -0.73
        while x < 0.65:
            width = dice.uniform(0.05, 0.1)
            if dice.random() < 0.85:
                size = (width - 0.005, dice.uniform(0.22, 0.34), dice.uniform(0.22, 0.28))
                m.box(Paint("matt", dice.choice(_BINDINGS)), size, (x + width / 2, level + 0.035, 0))
            x += width


def archive_rack(m):
    dice, levels = Random(5), (0.08, 0.6, 1.12, 1.64, 2.16)
    _shelves(m, OLIVE, 3.0, 0.8, levels, 2.7)
    m.box(OLIVE, (2.9, 2.66, 0.02), (0, 0, 0))
    for level in levels:
        for slot in range(6):
            for side in (-1, 1):
                if dice.random() < 0.78:
                    shade, x = dice.uniform(0.7, 1.1), -1.2 + slot * 0.48
                    card = Paint("matt", tuple(part * shade for part in CARD.rgb))
                    m.box(card, (0.4, 0.32, 0.34), (x, level + 0.035, side * 0.2))
                    m.box(LINEN, (0.14, 0.08, 0.006), (x, level + 0.2, side * 0.372))


def medicine_cabinet(m):
    dice, levels = Random(7), (0.9, 1.25, 1.6)
    _shelves(m, ENAMEL, 1.2, 0.42, levels, 2.0)
    _drawers(m, ENAMEL, 1.1, 0.38, 0.9, 3)
    m.box(ENAMEL, (1.1, 1.06, 0.02), (0, 0.9, -0.19))
    for level in levels:
        for slot in dice.sample(range(8), 6):
            glass = Paint("metal", dice.choice(((0.4, 0.22, 0.08), (0.15, 0.33, 0.22), (0.2, 0.27, 0.45))))
            tall = dice.uniform(0.1, 0.19)
            bottle = [(0.045, 0), (0.045, tall), (0.016, tall + 0.03), (0.016, tall + 0.07), (0, tall + 0.07)]
            m.lathe(glass, bottle, (-0.46 + slot * 0.13, level + 0.035, 0.05), sides=6)


def filing_cabinet(m):
    _drawers(m, OLIVE, 0.55, 0.62, 1.35, 4)
    m.solid((0.55, 1.35, 0.62))


def locker(m):
    """The game hangs its door."""
    for side in (-1, 1):
        m.box(OLIVE, (0.03, 2.0, 0.7), (side * 0.435, 0, 0))
    m.box(OLIVE, (0.84, 2.0, 0.03), (0, 0, -0.335))
    for height in (0, 1.96):
        m.box(OLIVE, (0.84, 0.04, 0.67), (0, height, 0.015))
    m.solid((0.9, 2.0, 0.7))


def sideboard(m):
    for x in (-0.6, 0, 0.6):
        _drawers(m, OAK, 0.6, 0.5, 0.85, 3, x)
    m.cushion(OAK, (1.9, 0.05, 0.56), (0, 0.85, 0))
    m.solid((1.9, 0.9, 0.56))


def bed(m):
    for z, height in ((-1.0, 1.1), (1.0, 0.8)):
        for x in (-0.47, 0.47):
            m.rod(ENAMEL, 0.022, height, (x, 0, z))
        for x in (-0.28, -0.09, 0.09, 0.28):
            m.rod(ENAMEL, 0.01, height - 0.38, (x, 0.35, z), sides=5)
        for y in (0.35, height - 0.03):
            m.rod(ENAMEL, 0.02, 0.94, (0.47, y, z), (0, 0, 90))
    m.cushion(LINEN, (0.92, 0.2, 1.96), (0, 0.36, 0))
    m.cushion(BLANKET, (0.98, 0.25, 1.3), (0, 0.34, 0.3))
    m.cushion(LINEN, (0.6, 0.11, 0.36), (0, 0.55, -0.73), (0, 6, 0))
    m.solid((1.0, 0.8, 2.05))


def screen(m):
    for x in (-0.9, -0.3, 0.3, 0.9):
        m.rod(STEEL, 0.016, 1.95, (x, 0, 0))
    for x in (-0.9, 0.9):
        m.box(STEEL, (0.04, 0.03, 0.3), (x, 0, 0))
    m.rod(STEEL, 0.014, 1.8, (0.9, 1.92, 0), (0, 0, 90))
    for fold in range(18):
        turn = (0, 28 if fold % 2 else -28, 0)
        m.box(Paint("matt", (0.52, 0.62, 0.56)), (0.114, 1.68, 0.006), (-0.85 + fold * 0.1, 0.22, 0), turn)
    m.solid((1.84, 1.95, 0.2))


def sofa(m):
    _seat(m, 2.1)


def armchair(m):
    _seat(m, 0.95)


def piano(m):
    m.box(WALNUT, (1.5, 1.3, 0.36), (0, 0, -0.14))
    m.cushion(WALNUT, (1.56, 0.04, 0.42), (0, 1.3, -0.12))
    m.box(WALNUT, (1.5, 0.1, 0.3), (0, 0.62, 0.17))
    m.box(ENAMEL, (1.36, 0.02, 0.16), (0, 0.72, 0.22))
    m.box(LINEN, (0.42, 0.28, 0.005), (0, 0.86, 0.09), (-9, 0, 0))
    for key in range(34):
        if key % 7 not in (2, 6):
            m.box(SOOT, (0.02, 0.015, 0.09), (-0.66 + key * 0.04, 0.74, 0.185))
    for x in (-0.69, 0.69):
        m.box(WALNUT, (0.07, 0.62, 0.07), (x, 0, 0.26))
    m.solid((1.5, 1.3, 0.64))


def fireplace(m):
    for x in (-0.7, 0.7):
        m.box(STONE, (0.3, 1.0, 0.46), (x, 0, 0))
    m.box(STONE, (1.7, 0.28, 0.46), (0, 1.0, 0))
    m.cushion(STONE, (1.9, 0.08, 0.56), (0, 1.28, 0.03))
    m.box(SOOT, (1.1, 1.0, 0.06), (0, 0, -0.2))
    for x in (-0.2, -0.07, 0.08, 0.21):
        m.cushion(EMBER, (0.11, 0.07, 0.12), (x, 0.08, x * x), (0, x * 300, 0))
    for bar in range(8):
        m.box(IRON, (0.025, 0.28, 0.025), (-0.35 + bar * 0.1, 0, 0.19))
    _candle(m, -0.6, 1.36, 0)
    m.solid((1.7, 1.36, 0.5))


def clock(m):
    for width, height, y in ((0.56, 0.45, 0), (0.42, 1.15, 0.45), (0.56, 0.58, 1.6)):
        m.cushion(WALNUT, (width, height, width * 0.65), (0, y, 0))
    m.rod(ENAMEL, 0.19, 0.02, (0, 1.88, 0.175), (90, 0, 0), 16)
    for length, turn in ((0.16, 20), (0.1, -95)):
        m.box(SOOT, (0.015, length, 0.005), (0, 1.88, 0.2), (0, 0, turn))
    m.box(BRASS, (0.015, 0.6, 0.01), (0, 0.85, 0.14))
    m.rod(BRASS, 0.08, 0.015, (0, 0.82, 0.135), (90, 0, 0), 12)
    m.solid((0.56, 2.18, 0.38))


def pew(m):
    m.box(OAK, (2.0, 0.05, 0.42), (0, 0.42, 0.04))
    m.box(OAK, (2.0, 0.46, 0.04), (0, 0.47, -0.18), (-7, 0, 0))
    for x in (-1.0, 1.0):
        m.box(WALNUT, (0.06, 0.62, 0.52), (x, 0, 0))
        m.box(WALNUT, (0.06, 0.38, 0.16), (x, 0.62, -0.18))
    m.solid((2.06, 0.95, 0.52))


def altar(m):
    m.box(STONE, (1.7, 0.9, 0.7), (0, 0, 0))
    m.cushion(LINEN, (1.9, 0.1, 0.85), (0, 0.9, 0))
    m.box(VELVET, (0.6, 0.7, 0.01), (0, 0.25, 0.43))
    for x in (-0.8, -0.55, 0.55, 0.8):
        _candle(m, x, 1.0, -0.2)
    m.solid((1.9, 1.0, 0.85))


def stove(m):
    m.box(IRON, (1.9, 0.88, 0.8), (0, 0, 0))
    for x in (-0.6, 0, 0.6):
        m.box(ENAMEL, (0.5, 0.5, 0.03), (x, 0.2, 0.4))
        m.box(BRASS, (0.3, 0.025, 0.04), (x, 0.6, 0.43))
    m.rod(IRON, 0.1, 2.45, (0.6, 0.88, -0.25))
    for x, radius in ((-0.55, 0.2), (0.05, 0.14)):
        m.lathe(COPPER, [(radius, 0), (radius, radius * 1.3), (0.02, radius * 1.5), (0, radius * 1.8)], (x, 0.88, 0.1))
    m.solid((1.9, 0.9, 0.8))


def basin(m):
    m.lathe(ENAMEL, [(0.16, 0), (0.09, 0.1), (0.09, 0.66)], (0, 0, 0))
    bowl = [(0.09, 0.66), (0.25, 0.76), (0.28, 0.88), (0.24, 0.88), (0.18, 0.77), (0, 0.75)]
    m.lathe(ENAMEL, bowl, (0, 0, 0), stretch=(1.25, 1, 1))
    for x in (-0.09, 0.09):
        m.rod(BRASS, 0.016, 0.12, (x, 0.87, -0.24))
    m.box(WALNUT, (0.56, 0.7, 0.02), (0, 1.2, -0.27))
    m.box(Paint("metal", (0.4, 0.47, 0.5)), (0.48, 0.62, 0.01), (0, 1.24, -0.258))
    m.solid((0.7, 0.88, 0.56))


def bath(m):
    _legs(m, BRASS, 0.4, 1.0, 0.16, 0.05)
    tub = [(0, 0.12), (0.3, 0.14), (0.38, 0.6), (0.42, 0.65), (0.35, 0.65), (0.32, 0.45)]
    m.lathe(ENAMEL, tub, (0, 0, 0), sides=16, stretch=(1, 1, 2.2))
    m.lathe(Paint("metal", (0.1, 0.13, 0.1)), [(0.33, 0.46), (0, 0.46)], (0, 0, 0), sides=16, stretch=(1, 1, 2.2))
    m.rod(BRASS, 0.02, 0.85, (0, 0, -0.9))
    m.rod(BRASS, 0.02, 0.2, (0, 0.83, -0.9), (90, 0, 0))
    m.solid((0.84, 0.7, 1.85))


def washer(m):
    m.cushion(ENAMEL, (1.1, 1.35, 0.9), (0, 0, 0))
    m.lathe(STEEL, [(0.36, 0), (0.34, 0.07), (0.27, 0.07), (0.26, 0.02)], (0, 0.66, 0.44), (90, 0, 0), 16)
    m.rod(SOOT, 0.27, 0.03, (0, 0.66, 0.44), (90, 0, 0), 16)
    m.rod(COPPER, 0.04, 2.0, (0.3, 1.3, -0.3))
    m.solid((1.1, 1.35, 0.9))


def operating_table(m):
    m.lathe(ENAMEL, [(0.4, 0), (0.36, 0.08), (0.13, 0.16), (0.13, 0.78)], (0, 0, 0))
    m.box(STEEL, (2.0, 0.05, 0.72), (0, 0.78, 0))
    m.cushion(LINEN, (1.95, 0.07, 0.68), (0, 0.83, 0))
    for x in (-0.5, 0.4):
        m.box(WALNUT, (0.07, 0.16, 0.74), (x, 0.745, 0))
    m.solid((2.0, 0.9, 0.72))


def boiler(m):
    m.box(STONE, (3.2, 0.4, 1.7), (0, 0, 0))
    drum = [(0, 0), (0.6, 0.08), (0.9, 0.3), (0.9, 2.9), (0.6, 3.12), (0, 3.2)]
    m.lathe(Paint("metal", (0.33, 0.25, 0.21)), drum, (1.6, 1.25, 0), (0, 0, 90), 18)
    for x in (-1.1, 0, 1.2):
        m.rod(IRON, 0.93, 0.1, (x, 1.25, 0), (0, 0, 90), 18)
    for x, radius in ((-0.7, 0.24), (0.5, 0.08), (0.85, 0.06)):
        m.rod(COPPER, radius, 1.3, (x, 2.0, 0), sides=10)
    m.box(IRON, (0.7, 0.55, 0.3), (0.55, 0.45, 0.75))
    for slot in range(5):
        m.box(EMBER, (0.05, 0.28, 0.01), (0.33 + slot * 0.11, 0.58, 0.9))
    m.solid((3.2, 2.2, 1.8))


def generator(m):
    m.box(IRON, (2.0, 0.16, 0.9), (0, 0, 0))
    m.cushion(OLIVE, (1.0, 0.85, 0.7), (-0.4, 0.16, 0))
    m.rod(RED, 0.36, 0.7, (0.85, 0.54, 0), (0, 0, 90), 14)
    m.rod(IRON, 0.42, 0.08, (0.98, 0.54, 0), (0, 0, 90), 14)
    for x in (-0.72, -0.5, -0.28, -0.06):
        m.rod(STEEL, 0.08, 0.2, (x, 1.0, 0))
    m.rod(IRON, 0.06, 2.3, (-0.75, 1.0, -0.25))
    m.box(OLIVE, (0.6, 0.55, 0.1), (0.45, 0.9, 0.3))
    m.rod(BRASS, 0.1, 0.02, (0.32, 1.28, 0.35), (90, 0, 0), 12)
    m.rod(STONE, 0.085, 0.025, (0.32, 1.28, 0.35), (90, 0, 0), 12)
    m.box(SOOT, (0.01, 0.075, 0.005), (0.32, 1.28, 0.378), (0, 0, 55))
    for x in (0.52, 0.59, 0.66):
        m.box(IRON, (0.025, 0.12, 0.04), (x, 1.22, 0.36), (15, 0, 0))
    m.box(SOOT, (0.24, 0.1, 0.02), (0.45, 1.0, 0.35))
    m.solid((2.0, 1.2, 0.9))


def crate(m):
    m.box(PINE, (0.86, 0.88, 0.86), (0, 0, 0))
    for x, z in _CORNERS:
        m.box(OAK, (0.1, 0.9, 0.1), (x * 0.405, 0, z * 0.405))
    for y in (0, 0.79):
        m.box(OAK, (0.89, 0.1, 0.89), (0, y + 0.005, 0))
    m.solid((0.9, 0.9, 0.9))


def barrel(m):
    m.rod(RED, 0.3, 0.9, (0, 0, 0), sides=14)
    for y in (0, 0.28, 0.58, 0.88):
        m.rod(IRON, 0.312, 0.03, (0, y, 0), sides=14)
    m.solid((0.6, 0.9, 0.6))


def pillar(m):
    for y in (0, 3.1):
        m.cushion(STONE, (0.8, 0.2, 0.8), (0, y, 0))
    m.lathe(STONE, [(0.36, 0.2), (0.3, 0.34), (0.26, 2.9), (0.36, 3.1)], (0, 0, 0), sides=16)
    m.solid((0.7, 3.3, 0.7))
