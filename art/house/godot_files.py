"""Writes Godot's text formats: scenes, resources and import settings."""

import math
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2] / "godot_project"


class Raw(str):
    """Text that is written as it stands, without quotes."""


def path_of(resource):
    """The file behind a res:// path. Its folder is made if need be."""
    path = PROJECT / resource.removeprefix("res://")
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def numbers(values):
    return ", ".join(f"{round(value, 4) + 0.0:g}" for value in values)


def vector(*values):
    return Raw(f"Vector{len(values)}({numbers(values)})")


def colour(red, green, blue, alpha=1):
    return Raw(f"Color({numbers((red, green, blue, alpha))})")


def placed(x, y, z, yaw=0):
    """A transform; yaw is in degrees."""
    cos, sin = math.cos(math.radians(yaw)), math.sin(math.radians(yaw))
    return Raw(f"Transform3D({numbers((cos, 0, sin, 0, 1, 0, -sin, 0, cos, x, y, z))})")


def pascal_case(name):
    return name.title().replace("_", "")


def _literal(value):
    if isinstance(value, Raw):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return f'"{value}"'
    return str(round(value, 4))


def _section(header, properties):
    lines = [f"{key} = {_literal(value)}" for key, value in properties.items()]
    return "\n".join([f"[{header}]", *lines])


class Document:
    """A .tscn or .tres file under construction."""

    def __init__(self):
        self._externals, self._internals, self._nodes = {}, [], []

    def external(self, kind, path):
        name = f"{len(self._externals) + 1}_{Path(path).stem}"
        return Raw(f'ExtResource("{self._externals.setdefault((kind, path), name)}")')

    def internal(self, kind, **properties):
        name = f"{kind}_{len(self._internals) + 1}"
        self._internals.append(_section(f'sub_resource type="{kind}" id="{name}"', properties))
        return Raw(f'SubResource("{name}")')

    def node(self, parent, name, kind, groups=(), **properties):
        """Adds a node of a class, or an instance of a res:// scene. Returns its path."""
        is_instance = kind.startswith("res://")
        header = f'node name="{name}"' + ("" if is_instance else f' type="{kind}"')
        if parent:
            header += f' parent="{parent}"'
        if groups:
            header += f" groups=[{', '.join(map(_literal, groups))}]"
        if is_instance:
            header += f" instance={self.external('PackedScene', kind)}"
        self._nodes.append(_section(header, properties))
        return {None: ".", ".": name}.get(parent, f"{parent}/{name}")

    def save_scene(self, path):
        self._save(path, "[gd_scene format=3]", self._nodes)

    def save_resource(self, path, kind, **properties):
        self._save(path, f'[gd_resource type="{kind}" format=3]', [_section("resource", properties)])

    def _save(self, path, header, body):
        externals = "\n".join(
            f'[ext_resource type="{kind}" path="{target}" id="{name}"]'
            for (kind, target), name in self._externals.items()
        )
        sections = filter(None, [header, externals, *self._internals, *body])
        path_of(path).write_text("\n\n".join(sections) + "\n")


def set_import_options(resource, importer, options):
    """Starts an .import file, which Godot completes. One that exists keeps its UID."""
    path = path_of(resource + ".import")
    if not path.exists():
        sections = [_section("remap", {"importer": importer}), _section("params", options)]
        path.write_text("\n\n".join(sections) + "\n")
