"""Paints the house's tiling textures and writes a material for each."""

import numpy as np
from PIL import Image

from godot_files import Document, path_of, set_import_options, vector

TEXTURES = "res://game/level/textures/"
MATERIALS = "res://game/level/materials/"
WALL_METRES = (1.8, 3.6)  # One storey high, so that skirting and rails land on both floors.
FLOOR_METRES = (2.0, 2.0)

random = np.random.default_rng(1931)


class Sheet:
    """A tiling sheet. x and y give each pixel's place in metres, with y up."""

    def __init__(self, metres, pixels_across):
        self.metres = metres
        self.shape = (round(pixels_across * metres[1] / metres[0]), pixels_across)
        rows, columns = np.indices(self.shape) + 0.5
        self.x = columns / self.shape[1] * metres[0]
        self.y = (1 - rows / self.shape[0]) * metres[1]

    def noise(self, across, up=None):
        """Unit-variance noise whose largest features are about so many metres."""
        step = self.metres[0] / self.shape[1]
        down = np.fft.fftfreq(self.shape[0], step)[:, None] * (up or across)
        right = np.fft.fftfreq(self.shape[1], step)[None, :] * across
        spectrum = np.fft.fft2(random.normal(size=self.shape)) / (1 + down**2 + right**2) ** 0.9
        field = np.fft.ifft2(spectrum).real
        return (field - field.mean()) / field.std()

    def cells(self, width, height, stagger=0.0):
        """For a grid of tiles: metres to the nearest joint, and a shade for each tile."""
        row = np.floor(self.y / height).astype(int)
        along = (self.x + row * stagger * width) % self.metres[0]
        column = np.floor(along / width).astype(int)
        joint = np.minimum(to_multiple(along, width), to_multiple(self.y, height))
        return joint, random.normal(size=(row.max() + 1, column.max() + 1))[row, column]


def to_multiple(value, step):
    return np.abs((value + step / 2) % step - step / 2)


def ramp(value, low, high):
    return np.clip((value - low) / (high - low), 0, 1)


def tint(rgb, shade):
    return np.array(rgb) * shade[..., None]


def mix(under, over, amount):
    return under + (np.asarray(over) - under) * amount[..., None]


# A finish is a pair of arrays: colour, and relief in millimetres.


def plaster(sheet, rgb):
    flaked = ramp(sheet.noise(0.7), 1.9, 2.0)
    paint = tint(rgb, 1 + 0.05 * sheet.noise(0.9) + 0.02 * sheet.noise(0.02))
    return mix(paint, np.array(rgb) * 0.55 + 0.16, flaked), 0.15 * sheet.noise(0.05) - flaked


def damask(sheet, rgb):
    row = np.floor(sheet.y / 0.3)
    across = to_multiple(sheet.x + row * 0.1125, 0.225)
    up = (sheet.y % 0.3 - 0.15) * 0.72
    petals = 0.062 + 0.022 * np.cos(6 * np.arctan2(across, up)) + 0.25 * np.abs(up) - 0.2 * across
    radius = np.hypot(across, up)
    motif = ramp(petals - radius, 0, 0.006) * ramp(np.abs(radius - 0.028), 0.003, 0.008)
    return tint(rgb, 0.9 + 0.3 * motif + 0.05 * sheet.noise(0.8)), 0.3 * motif


def stripes(sheet, rgb):
    band = to_multiple(sheet.x, 0.18)
    shade = 0.85 + 0.2 * ramp(band, 0.04, 0.045) + 0.2 * (np.abs(band - 0.025) < 0.004)
    return tint(rgb, shade + 0.05 * sheet.noise(0.8)), 0.1 * sheet.noise(0.04)


def tiles(sheet, rgb, width, height, stagger=0.0, variety=0.04, grout=0.004):
    joint, shade = sheet.cells(width, height, stagger)
    glaze = tint(rgb, 1 + variety * shade + variety * 0.8 * sheet.noise(0.12))
    relief = 2.5 * ramp(joint, grout / 2, grout * 2.5) + 5 * variety * sheet.noise(0.06)
    return mix(glaze, (0.2, 0.19, 0.17), 1 - ramp(joint, grout / 2, grout * 1.3)), relief


def bricks(sheet, rgb):
    return tiles(sheet, rgb, 0.225, 0.075, 0.5, variety=0.11, grout=0.006)


def chequers(sheet, light, dark, size):
    glaze, relief = tiles(sheet, (1, 1, 1), size, size)
    is_dark = (np.floor(sheet.x / size) + np.floor(sheet.y / size)) % 2
    return glaze * mix(np.array(light), dark, is_dark), relief


def boards(sheet, rgb):
    joint, shade = sheet.cells(2.0, 0.125, 0.375)
    grain = sheet.noise(0.9, 0.015)
    gap = ramp(joint, 0.001, 0.005)
    return tint(rgb, (1 + 0.1 * shade + 0.09 * grain) * (0.4 + 0.6 * gap)), 2 * gap + 0.15 * grain


def carpet(sheet, rgb):
    diamond = to_multiple(sheet.x, 0.4) + to_multiple(sheet.y, 0.4)
    pattern = (np.abs(diamond - 0.2) < 0.012) | (diamond < 0.04) | (diamond > 0.37)
    pile = sheet.noise(0.008)
    dyed = mix(np.array(rgb), (0.5, 0.41, 0.25), pattern * 0.45)
    return dyed * (1 + 0.07 * pile)[..., None], 0.3 * pile


def panels(sheet, rgb):
    inset = np.minimum(to_multiple(sheet.x, 0.6) - 0.06, 0.36 - np.abs(sheet.y - 0.63))
    groove = ramp(np.abs(inset - 0.012), 0.0, 0.028)
    shade = (0.55 + 0.45 * groove) * (1 + 0.1 * sheet.noise(0.015, 0.8))
    return tint(rgb, shade), 6 * groove


def wall(sheet, upper, lower=None, rail=None, rail_height=1.15):
    """Stacks two finishes, adds skirting, rail and cornice, and lets the damp in."""
    rgb, relief = upper
    if lower:
        below = sheet.y < rail_height
        rgb, relief = mix(rgb, lower[0], below), np.where(below, lower[1], relief)
    mouldings = ((0.07, 0.09), (rail_height, 0.035), (3.22, 0.09)) if rail else ()
    for height, half_width in mouldings:
        across = (sheet.y - height) / half_width
        inside = np.abs(across) < 1
        rgb = rgb * (1 - 0.4 * ramp(np.abs(across + 0.3), 1.9, 1.0))[..., None]
        rgb = mix(rgb, tint(rail, 0.95 + 0.15 * np.sin(across * 5)), inside)
        relief = np.where(inside, 8 + 2 * np.cos(across * 5), relief)
    streaks = ramp(sheet.noise(0.15, 2.5) + 3.2 * np.abs(sheet.y / 1.7 - 0.9), 1.6, 4.5)
    return mix(rgb, rgb * (0.55, 0.5, 0.42), streaks), relief


def worn(sheet, finish):
    return finish[0] * (1 - 0.25 * ramp(sheet.noise(0.9), 0, 2.5))[..., None], finish[1]


def save_texture(name, rgb, is_normal_map=False):
    image = Image.fromarray((np.clip(rgb, 0, 1) * 255).astype(np.uint8))
    resource = f"{TEXTURES}{name}.webp"
    (image.reduce(2) if is_normal_map else image).save(path_of(resource), quality=88)
    # Settled here, or the editor would detect them on first use and rewrite the .import file.
    options = {"mipmaps/generate": True, "detect_3d/compress_to": 0}
    if is_normal_map:
        options.update({"compress/normal_map": 1, "roughness/mode": 1})
    set_import_options(resource, "texture", options)
    return resource


def normal_map(sheet, relief):
    millimetres = 2000 * sheet.metres[0] / sheet.shape[1]
    right = (np.roll(relief, 1, 1) - np.roll(relief, -1, 1)) / millimetres
    up = (np.roll(relief, -1, 0) - np.roll(relief, 1, 0)) / millimetres
    normals = np.dstack([right, up, np.ones(sheet.shape)])
    return normals / np.linalg.norm(normals, axis=2, keepdims=True) * 0.5 + 0.5


def save_surface(name, sheet, finish, roughness):
    """A material mapped in world space, so that a resized wall needs no new UVs."""
    file = Document()
    across, up = sheet.metres
    normals = save_texture(name + "_normal", normal_map(sheet, finish[1]), is_normal_map=True)
    file.save_resource(
        f"{MATERIALS}{name}.tres",
        "StandardMaterial3D",
        albedo_texture=file.external("Texture2D", save_texture(name, finish[0])),
        roughness=roughness,
        normal_enabled=True,
        normal_texture=file.external("Texture2D", normals),
        uv1_scale=vector(1 / across, 1 / up, 1 / across),
        uv1_triplanar=True,
        uv1_world_triplanar=True,
        texture_filter=5,
    )


def save_prop_material(name, shade=None, **properties):
    """Props carry their colours in their vertices; the texture adds only grain."""
    file = Document()
    if shade is not None:
        texture = save_texture(name, tint((1, 1, 1), shade))
        properties["albedo_texture"] = file.external("Texture2D", texture)
    properties.update(vertex_color_use_as_albedo=True, vertex_color_is_srgb=True)
    file.save_resource(f"{MATERIALS}{name}.tres", "StandardMaterial3D", **properties)


def paint_walls():
    s = Sheet(WALL_METRES, 384)
    oak, cream, slate = (0.33, 0.22, 0.14), (0.66, 0.63, 0.53), (0.17, 0.22, 0.21)
    white_tiles = tiles(s, (0.7, 0.72, 0.68), 0.2, 0.1, 0.5)
    walls = {
        "wall_red": wall(s, damask(s, (0.43, 0.19, 0.17)), panels(s, oak), oak),
        "wall_green": wall(s, damask(s, (0.24, 0.36, 0.27)), panels(s, oak), oak),
        "wall_ochre": wall(s, stripes(s, (0.62, 0.5, 0.3)), panels(s, oak), oak),
        "wall_blue": wall(s, stripes(s, (0.35, 0.43, 0.53)), panels(s, cream), cream),
        "wall_ward": wall(s, plaster(s, cream), plaster(s, (0.28, 0.41, 0.37)), slate),
        "wall_white_tile": wall(s, plaster(s, cream), white_tiles, slate, 1.8),
        "wall_green_tile": wall(s, white_tiles, tiles(s, (0.25, 0.47, 0.43), 0.15, 0.15), slate),
        "wall_brick": wall(s, bricks(s, (0.45, 0.28, 0.21))),
        "wall_painted_brick": wall(s, bricks(s, (0.52, 0.53, 0.47))),
        "wall_stone": wall(s, tiles(s, (0.48, 0.46, 0.43), 0.6, 0.3, 0.5, 0.08, 0.008)),
    }
    for name, finish in walls.items():
        save_surface(name, s, finish, 0.45 if "tile" in name else 0.85)


def paint_floors():
    s = Sheet(FLOOR_METRES, 512)
    floors = {
        "floor_boards": (boards(s, (0.4, 0.29, 0.19)), 0.55),
        "floor_marble": (chequers(s, (0.62, 0.6, 0.54), (0.17, 0.17, 0.18), 0.5), 0.35),
        "floor_lino": (chequers(s, (0.47, 0.47, 0.39), (0.3, 0.36, 0.32), 1 / 3), 0.45),
        "floor_quarry": (tiles(s, (0.43, 0.27, 0.2), 0.25, 0.25, 0, 0.07), 0.6),
        "floor_flags": (tiles(s, (0.37, 0.37, 0.36), 1.0, 0.5, 0.5, 0.08, 0.008), 0.8),
        "floor_carpet": (carpet(s, (0.34, 0.13, 0.12)), 1.0),
    }
    for name, (finish, roughness) in floors.items():
        save_surface(name, s, worn(s, finish), roughness)
    s = Sheet((4.0, 4.0), 256)
    save_surface("ceiling", s, worn(s, tiles(s, (0.5, 0.49, 0.45), 1.0, 1.0, 0, 0.025, 0.012)), 1.0)


def paint_props():
    s = Sheet((1.0, 1.0), 256)
    grime = 0.9 - 0.25 * ramp(s.noise(0.4), 0.2, 2.5) + 0.025 * s.noise(0.02)
    save_prop_material("wood", 0.82 + 0.09 * s.noise(0.02, 0.7), roughness=0.6)
    save_prop_material("metal", grime, roughness=0.45, metallic=0.25)
    save_prop_material("matt", 0.88 + 0.04 * s.noise(0.3) + 0.03 * s.noise(0.008), roughness=1.0)
    save_prop_material("glow", shading_mode=0)


def main():
    paint_walls()
    paint_floors()
    paint_props()
