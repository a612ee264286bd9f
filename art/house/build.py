"""Regenerates Harrow House: textures, props and the level scene. Needs numpy and Pillow.

    python3 art/house/build.py
    cargo xtask setup
    godot --headless --path godot_project --script ../art/house/bake.gd

This overwrites edits made to those files in Godot.
"""

import inspect

import fittings
import furniture
import textures
from level import Level
from modelling import Model


def build_props():
    models = {}
    for module in (furniture, fittings):
        for name, shape in inspect.getmembers(module, inspect.isfunction):
            if shape.__module__ == module.__name__ and not name.startswith("_"):
                models[name] = Model()
                shape(models[name])
                models[name].save(name)
    return models


if __name__ == "__main__":
    textures.main()
    Level(build_props()).build()
