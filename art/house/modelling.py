"""Builds vertex-coloured models from boxes and turned shapes, and saves them as scenes."""

from collections import defaultdict, namedtuple

import numpy as np

from godot_files import Document, numbers, pascal_case, path_of, placed, vector
from textures import MATERIALS

MESHES = "res://game/level/meshes/"
PROPS = "res://game/level/props/"

Paint = namedtuple("Paint", "material rgb")


def rotation(x=0, y=0, z=0):
    """Turns about x, then y, then z, in degrees."""
    (cx, cy, cz), (sx, sy, sz) = np.cos(np.radians([x, y, z])), np.sin(np.radians([x, y, z]))
    about_x = np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
    about_y = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    return np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]]) @ about_y @ about_x


def unit(direction):
    return direction / np.linalg.norm(direction)


class Model:
    """Metres, y up. Furniture stands on the origin, with its front towards +z."""

    def __init__(self):
        self._faces = defaultdict(list)
        self.colliders = []
        self.light = None

    def face(self, paint, corners, normals=None):
        corners = np.array(corners, float)
        flat = unit(np.cross(corners[2] - corners[0], corners[-1] - corners[1]))
        normals = [flat] * len(corners) if normals is None else normals
        self._faces[paint.material].append((paint.rgb, corners, normals, flat))

    def box(self, paint, size, base, turn=(0, 0, 0)):
        """A box whose underside is centred on `base`, and turned about that point."""
        matrix = rotation(*turn)
        for axis in range(3):
            out, u, v = np.roll(np.eye(3), -axis, axis=0)
            for sign in (1, -1):
                ring = [out * sign + u * a + v * b for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
                corners = (np.array(ring[::sign]) + (0, 1, 0)) * size / 2
                self.face(paint, corners @ matrix.T + base)

    def lathe(self, paint, profile, base, turn=(0, 0, 0), sides=12, stretch=(1, 1, 1)):
        """Spins (radius, height) points, listed from the bottom outside, about y."""
        matrix = rotation(*turn)
        angles = np.linspace(0, 2 * np.pi, sides + 1)
        spokes = np.stack([np.sin(angles), 0 * angles, np.cos(angles)], axis=1)
        for (r0, y0), (r1, y1) in zip(profile, profile[1:]):
            for a, b in zip(spokes, spokes[1:]):
                ring = [(a, r0, y0), (b, r0, y0), (b, r1, y1), (a, r1, y1)]
                if r0 == 0 or r1 == 0:
                    del ring[0 if r0 == 0 else 2]
                corners = np.array([spoke * r + (0, y, 0) for spoke, r, y in ring]) * stretch
                normals = [unit((spoke * (y1 - y0) + (0, r0 - r1, 0)) / stretch) for spoke, _, _ in ring]
                self.face(paint, corners @ matrix.T + base, np.array(normals) @ matrix.T)

    def rod(self, paint, radius, length, base, turn=(0, 0, 0), sides=8):
        self.lathe(paint, [(0, 0), (radius, 0), (radius, length), (0, length)], base, turn, sides)

    def cushion(self, paint, size, base, turn=(0, 0, 0)):
        """A box with its upper and lower edges taken off."""
        profile = [(0, 0), (0.62, 0), (0.707, 0.25), (0.707, 0.7), (0.6, 1), (0, 1)]
        square = Model()
        square.lathe(paint, profile, (0, 0, 0), (0, 45, 0), sides=4)
        for _, corners, _, _ in square._faces[paint.material]:
            self.face(paint, corners * size @ rotation(*turn).T + base)

    def solid(self, size, base=(0, 0, 0)):
        self.colliders.append((size, base))

    def bounds(self):
        corners = np.concatenate([face[1] for faces in self._faces.values() for face in faces])
        return corners.min(axis=0), corners.max(axis=0)

    def save_mesh(self, name):
        """Writes an OBJ with one surface for each material."""
        tables = {"v": {}, "vt": {}, "vn": {}}
        body = []

        def index(table, values):
            text = numbers(np.round(values, 3)).replace(",", "")
            return str(tables[table].setdefault(text, len(tables[table]) + 1))

        for material, faces in self._faces.items():
            body.append(f"usemtl {material}")
            for rgb, corners, normals, flat in faces:
                plane = ([2, 1], [2, 0], [0, 1])[np.abs(flat).argmax()]
                points = [
                    (index("v", [*corner, *rgb]), index("vt", corner[plane]), index("vn", normal))
                    for corner, normal in zip(corners, normals)
                ]
                body.append("f " + " ".join(map("/".join, points)))
        head = [f"{table} {text}" for table, rows in tables.items() for text in rows]
        path_of(f"{MESHES}{name}.obj").write_text("\n".join(head + body) + "\n")

    def save(self, name):
        """Writes the mesh, and a scene that gives it materials, colliders and its light."""
        self.save_mesh(name)
        scene = Document()
        look = {"mesh": scene.external("ArrayMesh", f"{MESHES}{name}.obj")}
        for surface, material in enumerate(self._faces):
            resource = scene.external("Material", f"{MATERIALS}{material}.tres")
            look[f"surface_material_override/{surface}"] = resource
        if self.colliders:
            scene.node(None, pascal_case(name), "StaticBody3D")
            scene.node(".", "Mesh", "MeshInstance3D", **look)
        else:
            scene.node(None, pascal_case(name), "MeshInstance3D", cast_shadow=0, **look)
        for count, (size, (x, y, z)) in enumerate(self.colliders):
            shape = scene.internal("BoxShape3D", size=vector(*size))
            where = placed(x, y + size[1] / 2, z)
            scene.node(".", f"Shape{count + 1 if count else ''}", "CollisionShape3D", transform=where, shape=shape)
        if self.light:
            scene.node(".", "Light", "OmniLight3D", **self.light)
        scene.save_scene(f"{PROPS}{name}.tscn")
