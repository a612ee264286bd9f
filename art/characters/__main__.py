"""Run `python3 -m art.characters` from the repository's root. Needs numpy."""

from pathlib import Path

from . import ghoul_body, ghoul_clips, gltf, mr_x_body, mr_x_clips

FOLDER = Path(__file__).parents[2] / "godot_project/game/characters"

for name, body, clips in (("mr_x", mr_x_body, mr_x_clips), ("ghoul", ghoul_body, ghoul_clips)):
    path = FOLDER / f"{name}.glb"
    path.write_bytes(gltf.encode(body.SKELETON, body.parts(), clips.clips()))
    print(f"{path}: {path.stat().st_size // 1024} KiB")
