"""The floor plan of Harrow House. Metres; x runs east and z south.

Furniture is placed from its room's north-west corner: either against a wall, as
(prop, "N", metres along it), or free-standing, as (prop, x, z, yaw). Yaw 0 faces south.
"""

from collections import namedtuple

Room = namedtuple("Room", "name storey x z wall floor furniture")
Door = namedtuple("Door", "name storey x z")

GROUND, UPPER = 0, 1
SAFE_ROOM = "Office"
LOCKED_DOOR = "BoilerDoor"
STAIRWELLS = ("WestStairs", "EastStairs")


def along(prop, wall, *distances):
    return [(prop, wall, distance) for distance in distances]


def grid(prop, xs, zs, yaw=0):
    return [(prop, x, z, yaw) for x in xs for z in zs]


ROOMS = [
    Room("Hall", GROUND, (13, 23), (11, 21), "red", "marble", [
        *grid("pillar", (2.8, 7.2), (3.4, 6.6)), *grid("warm_lamp", (5,), (2.6, 7.4)), ("rug", 5, 5, 0),
        *along("window", "S", 2.2, 7.8), ("clock", "N", 7.2), ("sideboard", "N", 2.2), ("painting", "N", 2.2),
        ("sofa", "E", 8.0), ("painting", "E", 8.0), ("side_table", "W", 5.0), ("armchair", "E", 1.6),
    ]),
    Room("Office", GROUND, (8, 13), (16, 21), "ochre", "carpet", [
        ("warm_lamp", 2.5, 2.5, 0), ("desk", "W", 2.5), ("bookcase", "N", 2.4), ("window", "S", 2.5),
        ("painting", "W", 2.5), ("filing_cabinet", "N", 3.7), ("armchair", "S", 1.6), ("side_table", "S", 2.8),
    ]),
    Room("WaitingRoom", GROUND, (8, 13), (11, 16), "blue", "lino", [
        ("warm_lamp", 2.5, 2.5, 0), *along("chair", "N", 1.3, 1.9, 2.5, 3.1, 3.7), ("painting", "N", 2.5),
        ("pew", "S", 2.0), ("side_table", "S", 3.6), ("papers", 2.2, 2.8, 0),
    ]),
    Room("Laundry", GROUND, (0, 8), (11, 21), "white_tile", "flags", [
        ("cold_lamp", 4, 2.8, 0), ("dead_lamp", 4, 7.4, 0),
        *along("washer", "W", 3.6, 4.8, 6.0, 7.2), ("pipes", "W", 5.0),
        *along("window", "S", 2.5, 5.5), ("screen", 4.2, 4.8, 0), ("table", 4.4, 7.2, 0),
        *along("basin", "E", 5.4, 6.4), ("crate", "E", 9.4), ("barrel", "N", 7.4), ("locker", "S", 4.0),
    ]),
    Room("Parlour", GROUND, (23, 29), (11, 21), "green", "boards", [
        *grid("warm_lamp", (3,), (2.8, 7.4)), ("fireplace", "N", 3.0), ("painting", "N", 3.0), ("rug", 3, 2.6, 90),
        ("sofa", 3.2, 3.2, 180), ("piano", "W", 8.2), ("window", "S", 3.0), ("side_table", "S", 3.0),
        ("bookcase", "E", 4.9), ("armchair", "W", 1.4), ("locker", "W", 3.0),
    ]),
    Room("Chapel", GROUND, (29, 36), (11, 21), "stone", "flags", [
        ("dead_lamp", 3.5, 2.8, 0), ("warm_lamp", 3.5, 7.8, 0),
        ("altar", "S", 3.9), *along("stained_window", "S", 2.3, 3.9, 5.5),
        *along("stained_window", "E", 3.0, 6.5), *grid("pew", (1.15, 5.85), (2.9, 4.2, 5.5)), ("rug", 3.5, 4.6, 0),
    ]),
    Room("Corridor", GROUND, (5, 31), (8, 11), "ward", "marble", [
        ("red_lamp", 4.5, 1.5, 0), *grid("warm_lamp", (13, 21.5), (1.5,)), *along("painting", "S", 8.5, 18),
        *along("radiator", "S", 4.5, 21), *along("pipes", "N", 3.1, 9.1), ("papers", 17, 1.4, 0),
    ]),
    Room("BoilerRoom", GROUND, (5, 14), (0, 8), "brick", "flags", [
        ("red_lamp", 6.8, 5.6, 0), ("warm_lamp", 2.0, 2.0, 0), ("boiler", 4.7, 4.0, 0), ("generator", "N", 2.0),
        ("pipes", "N", 5.8), ("pipes", "E", 4.0), *along("barrel", "N", 7.7, 8.4), *along("crate", "S", 0.6, 8.4),
        ("locker", "W", 4.2),
    ]),
    Room("Kitchen", GROUND, (14, 22), (0, 8), "white_tile", "quarry", [
        ("cold_lamp", 4, 4, 0), ("stove", "W", 3.0), ("table", 4.2, 4.2, 0), *along("basin", "N", 3.5, 4.5),
        *along("window", "N", 1.8, 6.2), ("sideboard", "S", 5.4), ("medicine_cabinet", "E", 5.6), ("barrel", "W", 0.5),
        ("locker", "W", 4.9),
    ]),
    Room("DiningRoom", GROUND, (22, 31), (0, 8), "ochre", "boards", [
        ("warm_lamp", 2.8, 3.8, 0), ("dead_lamp", 6.4, 3.8, 0),
        ("dining_table", 4.7, 3.8, 0), *along("window", "N", 2.0, 4.5, 7.0),
        *grid("chair", (3.3, 4.7, 6.1), (2.95,)), *grid("chair", (3.3, 4.7, 6.1), (4.65,), 180),
        ("fireplace", "E", 3.8), ("sideboard", "S", 2.4), ("painting", "S", 2.4),
    ]),
    Room("WestStairs", GROUND, (0, 5), (0, 11), "painted_brick", "flags", [("radiator", "W", 8.0)]),
    Room("EastStairs", GROUND, (31, 36), (0, 11), "brick", "boards", [("painting", "E", 8.0)]),
    Room("UpperCorridor", UPPER, (5, 31), (8, 11), "ward", "lino", [
        *grid("cold_lamp", (4.5, 13, 21.5), (1.5,)), *along("radiator", "S", 9, 20.5), *along("painting", "N", 8, 18),
        ("papers", 15, 1.6, 40),
    ]),
    Room("Washroom", UPPER, (5, 12), (0, 8), "green_tile", "marble", [
        ("cold_lamp", 3.5, 4.2, 0), *along("bath", "N", 1.0, 3.2, 5.4), *along("window", "N", 2.1, 4.9),
        *along("basin", "W", 4.0, 5.0, 6.0), ("screen", 2.1, 1.1, 90), ("pipes", "W", 4.0), ("side_table", "S", 5.6),
    ]),
    Room("Ward", UPPER, (12, 24), (0, 8), "ward", "boards", [
        ("cold_lamp", 3, 4, 0), ("dead_lamp", 9, 4, 0),
        *along("bed", "N", 1.5, 4.5, 7.5, 10.5), *along("bed", "S", 1.5, 3.7, 8.3, 10.5),
        *along("window", "N", 3, 6, 9), *grid("screen", (2.2, 8.2), (1.1,), 90), ("side_table", "N", 6.0),
    ]),
    Room("Theatre", UPPER, (24, 31), (0, 8), "green_tile", "lino", [
        ("cold_lamp", 3.7, 3.6, 0), ("operating_table", 3.7, 3.6, 0), *along("medicine_cabinet", "E", 3.0, 4.3),
        ("table", "N", 3.6), ("window", "N", 3.6), *along("basin", "N", 0.8, 1.7), ("screen", "S", 5.8),
        ("locker", "E", 1.6),
    ]),
    Room("DayRoom", UPPER, (0, 13), (11, 21), "blue", "boards", [
        ("dead_lamp", 3.5, 5.2, 0), ("warm_lamp", 9.5, 5.2, 0),
        *along("window", "S", 2.5, 6.5, 10.5), *along("window", "W", 3, 7),
        *grid("pillar", (6.5,), (3.2, 6.8)), ("rug", 3.4, 6, 0), ("sofa", 3.4, 4.6, 0), ("armchair", 3.4, 7.4, 180),
        ("table", 9.8, 6.6, 0), ("chair", 9.4, 5.9, 0), ("chair", 10.2, 7.3, 180), ("piano", "N", 5.8), ("bookcase", "E", 6.5),
        ("locker", "S", 8.5),
    ]),
    Room("Dispensary", UPPER, (13, 18), (11, 16), "white_tile", "lino", [
        ("cold_lamp", 2.5, 2.5, 0), *along("medicine_cabinet", "N", 1.25, 2.5, 3.75), ("sideboard", "S", 2.5),
    ]),
    Room("Cell", UPPER, (13, 18), (16, 21), "stone", "flags", [
        ("red_lamp", 1.6, 2.5, 0), ("window", "S", 2.5), ("operating_table", "N", 1.6), ("papers", 2, 3.4, 0),
    ]),
    Room("Archive", UPPER, (18, 29), (11, 21), "painted_brick", "boards", [
        ("warm_lamp", 2.2, 7.5, 0), ("dead_lamp", 8.2, 7.5, 0), ("cold_lamp", 5.6, 1.4, 0),
        *grid("archive_rack", (2.9, 5.7, 8.5), (4.2,), 90), *along("window", "S", 2.5, 8.5), ("archive_rack", "S", 5.5),
        *along("filing_cabinet", "N", 6.6, 7.2, 7.8, 8.4), ("side_table", "N", 10.2), *grid("papers", (4.3, 7), (7.2,)),
        ("locker", "S", 7.2),
    ]),
    Room("Study", UPPER, (29, 36), (11, 21), "green", "carpet", [
        *grid("warm_lamp", (3.5,), (3.0, 7.4)), ("desk", 3.5, 3.0, 180), ("chair", 3.5, 2.3, 0),
        *along("bookcase", "N", 1.8, 3.5, 5.2), *along("bookcase", "W", 2.6, 4.3), ("fireplace", "E", 5.4),
        ("painting", "E", 5.4), *along("window", "S", 2.2, 4.8), ("armchair", 5.0, 7.4, 135), ("clock", "E", 2.4),
    ]),
]

DOORS = [
    Door("FrontDoor", GROUND, 18, 21),
    Door("OfficeDoor", GROUND, 13, 18.5),
    Door("HallDoor", GROUND, 18, 11),
    Door("WaitingRoomDoor", GROUND, 13, 13.5),
    Door("LaundryDoor", GROUND, 8, 13.5),
    Door("LaundryStairsDoor", GROUND, 2.5, 11),
    Door("ParlourDoor", GROUND, 23, 16),
    Door("ChapelDoor", GROUND, 29, 18.5),
    Door("ChapelStairsDoor", GROUND, 33.5, 11),
    Door("WestStairsDoor", GROUND, 5, 9.5),
    Door("EastStairsDoor", GROUND, 31, 9.5),
    Door("BoilerDoor", GROUND, 9.5, 8),
    Door("KitchenDoor", GROUND, 16, 8),
    Door("ServingDoor", GROUND, 22, 2.5),
    Door("DiningRoomDoor", GROUND, 28, 8),
    Door("WestLandingDoor", UPPER, 5, 9.5),
    Door("EastLandingDoor", UPPER, 31, 9.5),
    Door("WashroomDoor", UPPER, 8, 8),
    Door("WardDoor", UPPER, 18, 8),
    Door("TheatreDoor", UPPER, 27.5, 8),
    Door("SluiceDoor", UPPER, 12, 4),
    Door("SurgeryDoor", UPPER, 24, 4),
    Door("DayRoomDoor", UPPER, 9, 11),
    Door("DayRoomStairsDoor", UPPER, 2.5, 11),
    Door("DispensaryDoor", UPPER, 13, 13.5),
    Door("RecordsDoor", UPPER, 18, 13.5),
    Door("ArchiveDoor", UPPER, 21, 11),
    Door("CellDoor", UPPER, 18, 18.5),
    Door("StudyDoor", UPPER, 29, 18.5),
]

# Name, (x, y, z, yaw), groups.
MARKERS = [
    ("PlayerStart", (18, 0, 19, 0), []),
    ("StalkerStart", (15.2, 3.6, 18.5, -90), []),
    ("Retreat", (32.5, 0, 18.5, 0), ["retreat_point"]),
    ("RetreatUpstairs", (8.5, 3.6, 4.2, 0), ["retreat_point"]),
]
