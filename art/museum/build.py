"""Writes the tiles and the level of example 12, over any edits made to them in Godot."""

import base64
import struct
from pathlib import Path

FOLDER = "examples/12_museum"
SIDE = 32

# Small letters are floors, and capitals are furniture, which stands on the floor to its left.
PLAN = """
########################################
#wwwwwwwwww#mmmmmmmmmmmmmmmmm#ccccccccc#
#wwSSwwSSww#mPmmmmmmmmmmmmmPm#cOcccccOc#
#wwwwwwwwww#mmmmmmmmmmmmmmmmm#ccccccccc#
#wwwwwwwwwwtmmmmmOmmmmmOmmmmm#ccccJcccc#
#wwSSwwSSwwtmmmmmmmGGGmmmmmmm#ccccccccc#
#wwwwwwwwww#mmmmmmmmmmmmmmmmm#cOcccccOc#
#wwwwwwwwww#mmmmmmmmmmmmmmmmm#ccccccccc#
#wwSSwwSSww#mmmmmmmGGGmmmmmmm#####tt####
#wwwwwwwwww#mmmmmOmmmmmOmmmmm#wwwwwwwwP#
#wwwwwwwwww#mmmmmmmmmmmmmmmmmtwwwwwwwww#
#####tt#####mmmmmmmmmmmmmmmmmtwwwwwwwwL#
#ssssssssss#mPmmmmmmmmmmmmmPm#wwwwwwwww#
#sXXssssssX#mmmmmmmmmmmmmmmmm#wwwwwwwww#
#sXssssssss########ttt##############tt##
#ssssssssss#mPmmmmmmmmmmLmmmmmmmmmmmmmm#
#sssssXssss#mmmmmmmmmmmmmmmmmmmmmmmmmmm#
#sssssXXssstmmmmmmmmmmmmmmmmmmmmmmmmmmm#
#sssssssssstmmmmBBmmmmOmmmmBBmmmmOmmmmm#
#ssssssssss#mmmmmmmmmmmmmmmmmmmmmmmmmmm#
#ssssssssss#mmmmmmmmmmmmmmmmmmmmmmmmmmm#
########################################
""".split()


def box(x, y, width, height, fill, more=""):
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}" {more}/>'


def disc(x, y, radius, fill, more=""):
    return f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}" {more}/>'


def line(path, colour, width=1):
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def ground(fill):
    return box(0, 0, SIDE, SIDE, fill)


FLOORS = {
    "m": ground("#d9d3c7") + box(0, 0, 16, 16, "#c6c1b8") + box(16, 16, 16, 16, "#c6c1b8"),
    "w": ground("#c39462")
    + box(0, 8, 32, 8, "#b98a59")
    + box(0, 24, 32, 8, "#c99c6b")
    + line("M0 .5h32M0 8.5h32M0 16.5h32M0 24.5h32M6.5 0v8M22.5 8v8M13.5 16v8M28.5 24v8", "#9c7146"),
    "c": ground("#b04a52") + line("M16 2L30 16 16 30 2 16z", "#c4666a", 1.5) + disc(16, 16, 2, "#d9a066"),
    "s": ground("#a3a9b0") + line("M0 .5h32M0 16.5h32M.5 0v16M16.5 16v16", "#8b9199"),
    "t": ground("#9a948c"),
}
SQUARE = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
ROUND = [(-1, -0.4), (-0.4, -1), (0.4, -1), (1, -0.4), (1, 0.4), (0.4, 1), (-0.4, 1), (-1, 0.4)]
LEAVES = [(16, 8), (23, 13), (21, 22), (11, 22), (9, 13)]
BOOKS = ["#b5483f", "#3f7a8c", "#d9b45a", "#5b8a4f", "#8a5a9c", "#d8d0bc"]
# Its picture, its outline and that's half width, and whether it is tall enough to hide behind.
FURNITURE = {
    "X": (
        box(1, 1, 30, 30, "#8a6238", 'rx="2"')
        + box(4, 4, 24, 24, "#cfa266")
        + line("M4 4l24 24M28 4L4 28", "#8a6238", 3),
        (SQUARE, 15, True),
    ),
    "S": (
        box(0, 2, 32, 28, "#6b4628")
        + "".join(
            box(1 + 5 * book, 4 + 13 * row, 4.4, 11, BOOKS[(book + 4 * row) % 6])
            for book in range(6)
            for row in range(2)
        ),
        (SQUARE, 16, True),
    ),
    "O": (disc(16, 16, 14, "#9a968f") + disc(16, 16, 11.5, "#f4f0e6") + disc(16, 16, 7, "#e2ddd0"), (ROUND, 13, True)),
    "G": (
        box(0, 3, 32, 26, "#5a4634")
        + box(2, 5, 28, 22, "#8fc3cf")
        + disc(16, 16, 6, "#e0b24a")
        + disc(16, 16, 3, "#a97a26")
        + line("M5 14l6-6M5 19l11-11", "#e6f7fa", 1.2),
        (SQUARE, 15, False),
    ),
    "P": (
        disc(16, 16, 10, "#a9603c")
        + "".join(disc(x, y, 6, "#4f9450") for x, y in LEAVES)
        + disc(16, 16, 5, "#74b862"),
        (ROUND, 12, False),
    ),
    "B": (box(0, 7, 32, 18, "#5c3d28") + box(1.5, 9, 29, 14, "#3f7f78", 'rx="3"'), (SQUARE, 14, False)),
    "J": (disc(16, 16, 13, "#c9a44c") + disc(16, 16, 10.5, "#2b2740"), (ROUND, 12, False)),
}
STEPS = [(0, -1), (1, 0), (0, 1), (-1, 0)]


def wall(open_sides):
    rims = [(0, 0, 32, 4), (28, 0, 4, 32), (0, 28, 32, 4), (0, 0, 4, 32)]
    return ground("#242b48") + "".join(box(*rim, "#e8ecff") for bit, rim in enumerate(rims) if open_sides >> bit & 1)


def points(outline, half):
    return "PackedVector2Array(%s)" % ", ".join(f"{round(n * half, 1):g}" for corner in outline for n in corner)


def picture():
    rows = [FLOORS.values(), [art for art, _ in FURNITURE.values()], map(wall, range(8)), map(wall, range(8, 16))]
    tiles = "".join(
        f'<g transform="translate({x * SIDE} {y * SIDE})">{art}</g>\n'
        for y, row in enumerate(rows)
        for x, art in enumerate(row)
    )
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="{8 * SIDE}" height="{4 * SIDE}">\n{tiles}</svg>\n'


def tile_set():
    solids = [(f"{x}:1", *solid) for x, (_, solid) in enumerate(FURNITURE.values())]
    solids += [(f"{sides % 8}:{2 + sides // 8}", SQUARE, 16, True) for sides in range(16)]
    occluders, tiles = {}, []
    # A floor's second form lies under furniture, and has no navigation.
    for x in range(len(FLOORS)):
        tiles += [f"{x}:0/0 = 0", f'{x}:0/0/navigation_layer_0/polygon = SubResource("floor")', f"{x}:0/1 = 1"]
    for at, outline, half, is_tall in solids:
        shape = points(outline, half)
        tiles += [f"{at}/0 = 0", f"{at}/0/physics_layer_{int(not is_tall)}/polygon_0/points = {shape}"]
        if is_tall:
            name = occluders.setdefault(shape, f"shadow_{len(occluders)}")
            tiles.append(f'{at}/0/occlusion_layer_0/polygon_0/polygon = SubResource("{name}")')
    sections = [
        '[gd_resource type="TileSet" format=3]',
        f'[ext_resource type="Texture2D" path="res://{FOLDER}/tiles.svg" id="picture"]',
        f'[sub_resource type="NavigationPolygon" id="floor"]\nvertices = {points(SQUARE, 16)}\n'
        "polygons = Array[PackedInt32Array]([PackedInt32Array(0, 1, 2, 3)])\n"
        f"outlines = Array[PackedVector2Array]([{points(SQUARE, 16)}])\nagent_radius = 0.0",
        *(f'[sub_resource type="OccluderPolygon2D" id="{name}"]\npolygon = {shape}' for shape, name in occluders.items()),
        '[sub_resource type="TileSetAtlasSource" id="atlas"]\ntexture = ExtResource("picture")\n'
        f"texture_region_size = Vector2i({SIDE}, {SIDE})\n" + "\n".join(tiles),
        f"[resource]\ntile_size = Vector2i({SIDE}, {SIDE})\nocclusion_layer_0/light_mask = 1\n"
        "physics_layer_0/collision_layer = 1\nphysics_layer_1/collision_layer = 2\n"
        'navigation_layer_0/layers = 1\nsources/0 = SubResource("atlas")',
    ]
    return "\n\n".join(sections) + "\n"


def level():
    def is_open(x, y):
        return 0 <= y < len(PLAN) and 0 <= x < len(PLAN[y]) and PLAN[y][x] != "#"

    layers = {"Floor": b"\0\0", "Walls": b"\0\0"}

    def put(layer, x, y, column, row, form=0):
        layers[layer] += struct.pack("<6h", x, y, 0, column, row, form)

    for y, letters in enumerate(PLAN):
        for x, letter in enumerate(letters):
            if letter == "#":
                sides = sum(is_open(x + dx, y + dy) << bit for bit, (dx, dy) in enumerate(STEPS))
                put("Walls", x, y, sides % 8, 2 + sides // 8)
                continue
            floor = next(other for other in letters[x::-1] if other in FLOORS)
            put("Floor", x, y, list(FLOORS).index(floor), 0, letter != floor)
            # A locker, "L", is a scene of its own.
            if letter in FURNITURE:
                put("Walls", x, y, list(FURNITURE).index(letter), 1)
    sections = [
        "[gd_scene format=4]",
        f'[ext_resource type="TileSet" path="res://{FOLDER}/tiles.tres" id="tiles"]',
        '[node name="Level" type="Node2D"]',
    ]
    for name, cells in layers.items():
        sections.append(
            f'[node name="{name}" type="TileMapLayer" parent="."]\n'
            f'tile_map_data = PackedByteArray("{base64.b64encode(cells).decode()}")\ntile_set = ExtResource("tiles")'
        )
    # What is tall stands in its own shadow.
    sections[-1] += "\nmodulate = Color(1.6, 1.5, 1.25, 1)"
    return "\n\n".join(sections) + "\n"


if __name__ == "__main__":
    folder = Path(__file__).parents[2] / "godot_project" / FOLDER
    for name, text in {"tiles.svg": picture(), "tiles.tres": tile_set(), "level.tscn": level()}.items():
        (folder / name).write_text(text)
