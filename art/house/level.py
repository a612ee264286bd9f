"""Turns the floor plan into a scene of ordinary, editable nodes."""

import math
import re
from collections import Counter

import plan
from godot_files import Document, Raw, numbers, pascal_case, placed, vector
from modelling import PROPS
from textures import MATERIALS

LEVEL = "res://game/level/"
STOREY, CEILING = 3.6, 3.3
SKIN = 0.1  # Each room owns its half of a wall, and so its own finish.
DOOR_WIDTH, DOOR_HEIGHT = 1.3, 2.1
SUBTRACT = 2


def doors_of(room):
    storeys = (0, 1) if room.name in plan.STAIRWELLS else (room.storey,)
    return [
        door
        for door in plan.DOORS
        if door.storey in storeys and room.x[0] <= door.x <= room.x[1] and room.z[0] <= door.z <= room.z[1]
    ]


def size_of(room):
    return room.x[1] - room.x[0], room.z[1] - room.z[0]


def centre_of(room):
    return sum(room.x) / 2, sum(room.z) / 2


class Level:
    def __init__(self, models):
        self.models = models
        self.scene = Document()
        self.names = Counter()

    def build(self):
        scene = self.scene
        scene.node(None, "HarrowHouse", "Node3D")
        scene.node(".", "Night", "WorldEnvironment", environment=scene.external("Environment", LEVEL + "night.tres"))
        scene.node(".", "RoomGraph", "RoomGraph", ["saved"], unique_name_in_owner=True)
        scene.node(".", "RoomLights", "RoomLights3D")
        navmesh = scene.external("NavigationMesh", LEVEL + "navmesh.tres")
        navigation = scene.node(".", "Navigation", "NavigationRegion3D", navigation_mesh=navmesh)
        for storey, name in enumerate(("GroundFloor", "UpperFloor")):
            parent = scene.node(navigation, name, "Node3D")
            for room in plan.ROOMS:
                if room.storey == storey:
                    self.add_room(parent, room)
        self.add_yard(navigation)
        # Outside the navigation region, so that shut leaves do not seal the bake.
        doors = scene.node(".", "Doors", "Node3D")
        for door in plan.DOORS:
            self.add_door(doors, door)
        markers = scene.node(".", "Markers", "Node3D")
        for name, where, groups in plan.MARKERS:
            scene.node(markers, name, "Marker3D", groups, unique_name_in_owner=True, transform=placed(*where))
        scene.save_scene(LEVEL + "harrow_house.tscn")

    def add_block(self, parent, name, material, size, base, **properties):
        x, y, z = base
        properties.setdefault("use_collision", "operation" not in properties)
        return self.scene.node(
            parent,
            name,
            "CSGBox3D",
            transform=placed(x, y + size[1] / 2, z),
            **properties,
            size=vector(*size),
            material=self.scene.external("Material", f"{MATERIALS}{material}.tres"),
        )

    def add_prop(self, parent, prop, x, y, z, yaw=0):
        self.names[parent, prop] += 1
        count = self.names[parent, prop]
        name = pascal_case(prop) + (str(count) if count > 1 else "")
        self.scene.node(parent, name, f"{PROPS}{prop}.tscn", transform=placed(x, y, z, yaw))

    def add_room(self, parent, room):
        (width, depth), (x, z) = size_of(room), centre_of(room)
        is_stairwell = room.name in plan.STAIRWELLS
        height = CEILING + (STOREY if is_stairwell else 0)
        flags = {"safe": True} if room.name == plan.SAFE_ROOM else {}
        where = placed(x, room.storey * STOREY, z)
        node = self.scene.node(parent, room.name, "Room3D", unique_name_in_owner=True, transform=where, **flags)
        if is_stairwell:
            self.add_stairs(node, room)
        else:
            self.add_block(node, "Floor", "floor_" + room.floor, (width, 0.2, depth), (0, -0.2, 0))
        self.add_block(node, "Ceiling", "ceiling", (width, 0.1, depth), (0, height, 0))
        self.add_walls(node, room, height)
        obstacles = self.add_furniture(node, room)
        self.add_spots(node, room, obstacles)

    def add_walls(self, node, room, height):
        (width, depth), (x, z), finish = size_of(room), centre_of(room), "wall_" + room.wall
        walls = self.add_block(node, "Walls", finish, (width, height, depth), (0, 0, 0))
        inside = (width - 2 * SKIN, height + 1, depth - 2 * SKIN)
        self.add_block(walls, "Inside", finish, inside, (0, -inside[1] / 2, 0), operation=SUBTRACT)
        for door in doors_of(room):
            across = (0.6, DOOR_WIDTH) if door.x in room.x else (DOOR_WIDTH, 0.6)
            size = (across[0], DOOR_HEIGHT + 0.1, across[1])
            base = (door.x - x, (door.storey - room.storey) * STOREY - 0.1 - height / 2, door.z - z)
            self.add_block(walls, door.name + "way", finish, size, base, operation=SUBTRACT)

    def add_stairs(self, node, room):
        """Two flights round a spine wall. Every part named Floor... counts as the room's floor."""
        floor, wall, half = "floor_" + room.floor, "wall_" + room.wall, STOREY / 2
        self.add_block(node, "Floor", floor, (5, 0.2, 5), (0, -0.2, 3))
        self.add_block(node, "FloorHalfLanding", floor, (5, 0.2, 2.4), (0, half - 0.2, -4.3))
        self.add_block(node, "FloorUpperLanding", floor, (4.9, 0.2, 5), (0, STOREY - 0.2, 3))
        self.add_block(node, "FloorUpperThresholds", floor, (5, 0.1, 4), (0, STOREY - 0.101, 3.5))
        self.add_block(node, "Spine", wall, (0.2, STOREY + CEILING, 3.6), (0, 0, -1.3))
        self.add_block(node, "Understairs", wall, (2.3, STOREY - 0.2, 0.1), (1.25, 0, 0.5))
        wedge = [v for x in (-1.2, 1.2) for v in (x, 0, 1.8, x, 0, -1.8, x, half, -1.8)]
        ramp = self.scene.internal("ConvexPolygonShape3D", points=Raw(f"PackedVector3Array({numbers(wedge)})"))
        ramps = self.scene.node(node, "FloorRamps", "StaticBody3D")
        fittings = self.scene.node(node, "Stairs", "Node3D")
        for name, where in (("Lower", (-1.25, 0, -1.3, 0)), ("Upper", (1.25, half, -1.3, 180))):
            self.scene.node(ramps, name, "CollisionShape3D", transform=placed(*where), shape=ramp)
            self.add_prop(fittings, "flight", *where)
        self.add_prop(fittings, "balustrade", -1.25, STOREY, 0.56)
        self.add_prop(fittings, "window", 0, half, -5.38)
        for y, z in ((0.1, 3), (STOREY, 3), (STOREY, -4.2)):
            self.add_prop(fittings, "cold_lamp" if z < 0 else "warm_lamp", 0, y, z)

    def add_furniture(self, node, room):
        """Returns the floor that it takes up, as (x, z, half width, half depth)."""
        width, depth = size_of(room)
        parent, obstacles = self.scene.node(node, "Furniture", "Node3D"), []
        for prop, *place in room.furniture:
            model = self.models[prop]
            if len(place) == 2:
                gap = SKIN - model.bounds()[0][2]
                wall, along = place
                place = {
                    "N": (along, gap, 0),
                    "S": (along, depth - gap, 180),
                    "W": (gap, along, 90),
                    "E": (width - gap, along, -90),
                }[wall]
            x, z, yaw = place[0] - width / 2, place[1] - depth / 2, place[2]
            self.add_prop(parent, prop, x, 0, z, yaw)
            cos, sin = abs(math.cos(math.radians(yaw))), abs(math.sin(math.radians(yaw)))
            for (across, _, deep), _ in model.colliders:
                obstacles.append((x, z, (across * cos + deep * sin) / 2, (across * sin + deep * cos) / 2))
                self.check_doorways(room, prop, obstacles[-1])
        return obstacles

    @staticmethod
    def check_doorways(room, prop, obstacle):
        x, z = centre_of(room)
        for door in doors_of(room):
            at = [door.x - x, door.z - z]
            axis = 0 if door.x in room.x else 1
            at[axis] -= math.copysign(1.2, at[axis])
            if clearance(at, [obstacle]) < 0.7:
                raise ValueError(f"the {prop} in {room.name} crowds {door.name}: move it")

    def add_spots(self, node, room, obstacles):
        """Marks open floor near the middle, and near each corner for him to search."""
        width, depth = size_of(room)
        north = 1.5 if room.name in plan.STAIRWELLS else 1.25 - depth / 2
        free = [
            (x / 4, z / 4)
            for x in range(round(5 - width * 2), round(width * 2 - 4))
            for z in range(round(north * 4), round(depth * 2 - 4))
            if clearance((x / 4, z / 4), obstacles) > 0.85
        ]

        def nearest(goal):
            return min(free, key=lambda point: math.dist(point, goal))

        x, z = nearest((0, 0))
        self.scene.node(node, "Spot", "Marker3D", transform=placed(x, 0, z))
        if room.name == plan.SAFE_ROOM:
            return
        parent, chosen = self.scene.node(node, "SearchSpots", "Node3D"), []
        for name, east, south in (("NorthWest", -1, -1), ("SouthEast", 1, 1), ("NorthEast", 1, -1), ("SouthWest", -1, 1)):
            x, z = nearest((east * width / 2, south * depth / 2))
            if all(math.dist((x, z), other) > 5 for other in chosen):
                chosen.append((x, z))
                self.scene.node(parent, name, "Marker3D", ["search_spot"], transform=placed(x, 0, z))

    def add_door(self, parent, door):
        rooms = [room for room in plan.ROOMS if door in doors_of(room)]
        axis = 0 if door.x in rooms[0].x else 1
        where = placed(door.x, door.storey * STOREY, door.z, 90 if axis == 0 else 0)
        lock = {"locked": True, "key_group": Raw('&"has_boiler_key"')} if door.name == plan.LOCKED_DOOR else {}
        node = self.scene.node(parent, door.name, LEVEL + "house_door.tscn", unique_name_in_owner=True, transform=where, **lock)
        # Each side's sign names what lies beyond it.
        beyond = {centre_of(room)[axis] < (door.x, door.z)[axis]: room.name for room in rooms}
        for name, is_front in (("FrontSign", True), ("BackSign", False)):
            text = re.sub(r"(?<=.)([A-Z])", r" \1", beyond.get(is_front, "WayOut")).upper()
            where = placed(0, 2.42, 0.11 if is_front else -0.11, 0 if is_front else 180)
            self.scene.node(node, name, LEVEL + "door_sign.tscn", transform=where, text=text)

    def add_yard(self, parent):
        yard = self.scene.node(parent, "Yard", "Node3D", transform=placed(18, 0, 25))
        self.add_block(yard, "Paving", "floor_flags", (12, 0.2, 8), (0, -0.2, 0))
        front = self.add_block(yard, "Front", "wall_brick", (36, 7.2, 0.02), (0, 0, -3.99), use_collision=False)
        self.add_block(front, "Doorway", "wall_brick", (1.4, 2.3, 1), (0, -3.7, 0), operation=SUBTRACT)
        for x in (-4, 0, 4):
            self.add_prop(yard, "railings", x, 0, 3.9)
        for side in (-1, 1):
            self.add_prop(yard, "window", side * 2.8, 0, -3.96)
            for z in (-2, 2):
                self.add_prop(yard, "railings", side * 5.9, 0, z, 90)
        for x in (-10.5, -2.8, 2.8, 8):
            self.add_prop(yard, "window", x, STOREY, -3.96)
        self.add_prop(yard, "street_lamp", 2.6, 0, 3.6)


def clearance(point, obstacles):
    gaps = [
        math.hypot(max(abs(point[0] - x) - across, 0), max(abs(point[1] - z) - deep, 0))
        for x, z, across, deep in obstacles
    ]
    return min(gaps, default=math.inf)
