extends "travel_test.gd"
## Rooms that join with no door between them: by stairs, in the open, or by a link.

const UPSTAIRS := 3.0
const YARD := Vector3(-4, 0, 0)
const BEDROOM := Vector3(17, UPSTAIRS, 0)
## The rooms of each way to mark the stairwell: from x, to x, floor and height.
const MARKINGS := {
	"one tall room": [[0, 14, 0, 5.6]],
	"the usual height": [[0, 14, 0, 0]],
	"one above the other": [[0, 14, 0, 2.8], [0, 14, UPSTAIRS, 2.6]],
	"a room for the stairs": [[0, 4, 0, 2.8], [4, 10, 0, 5.6], [10, 14, UPSTAIRS, 2.6]],
	"unmarked stairs": [[0, 4, 0, 2.8], [10, 14, UPSTAIRS, 2.6]],
	"an unmarked landing": [[0, 4, 0, 2.8]],
}


func mark(from: float, to: float, level: float, height: float) -> Room3D:
	var room := Room3D.new()
	room.position = Vector3((from + to) / 2, level, 0)
	room.size = Vector3(to - from, height, 8)
	plan.add_child(room)
	plan.rooms.append(room)
	return room


## Along x: a yard, a door at 0, a hall, a ramp from 4 to 10, a landing, a door at 14 and a bedroom.
func build_house(marking: Array):
	plan.grid(0, 0, [])
	plan.ground(Vector3(-4, 0, 0), Vector2(16, 8))
	plan.ground(Vector3(15, UPSTAIRS, 0), Vector2(10, 8))
	var ramp := plan.block(Vector3(7.045, 1.41, 0), Vector3(Vector2(6, 3).length(), 0.2, 3))
	ramp.rotation.z = atan2(3, 6)
	doors.clear()
	for at in [Vector3.ZERO, Vector3(14, UPSTAIRS, 0)]:
		plan.wall(at, Vector3.RIGHT, 1.2)
		doors.append(plan.door(at, Vector3.LEFT))
		doors[-1].crossed.connect(func(_by): crossed.append(at.x))
	mark(14, 20, UPSTAIRS, 2.6)
	for room in marking:
		mark.callv(room)
	plan.bake()
	await settled()


func settled():
	await plan.synced()
	for frame in 20:
		OS.delay_msec(1)
		await frames(1)


func test_every_marking_of_a_stairwell_is_travelled():
	for title in MARKINGS:
		plan.free()
		before_each()
		crossed.clear()
		await build_house(MARKINGS[title])
		assert_true(doors[1].get_front_room() != null, title)
		assert_eq(plan.graph.find_route(null, plan.rooms[0]), doors, title)
		assert_eq(plan.graph.get_warnings(), PackedStringArray(), title)
		assert_eq(await result_of(send(YARD, BEDROOM), 20), true, title)
		assert_eq(crossed, [0.0, 14.0], title)


func test_stairs_and_a_landing_too_narrow_for_the_bake_are_travelled():
	for turn in [0.0, 0.6]:
		plan.free()
		plan = FloorPlan.new()
		plan.rotation.y = turn
		add_child(plan)
		plan.grid(0, 0, [])
		plan.ground(Vector3(2, 0, 0), Vector2(4, 8))
		for step in 15:
			var top := (step + 1) * 0.2
			plan.block(Vector3(4.15 + step * 0.3, top / 2, 0), Vector3(0.3, top, 1))
		plan.ground(Vector3(11.25, UPSTAIRS, 0), Vector2(5.5, 1))
		plan.block(Vector3(9, 3, -0.6), Vector3(10, 6, 0.2))
		plan.ground(Vector3(17, UPSTAIRS, 0), Vector2(6, 8))
		plan.wall(Vector3(14, UPSTAIRS, 0), Vector3.RIGHT, 0.9)
		plan.door(Vector3(14, UPSTAIRS, 0), Vector3.LEFT).width = 0.9
		mark(0, 14, 0, 5.6)
		mark(14, 20, UPSTAIRS, 2.6)
		plan.bake()
		await settled()
		assert_eq(plan.graph.get_warnings(), PackedStringArray())
		for trip in [[Vector3(1, 0, 2), BEDROOM], [BEDROOM, Vector3(1, 0, 2)]]:
			var tree := send(trip[0], plan.marker(trip[1]))
			assert_eq(await result_of(tree, 20), true)
			tree.get_parent().free()


## Two flights of that width that turn back at a half-landing, from a hall to the landing over it.
## Each of those has a door at x = 4 to a room.
func build_dog_leg(width: float, tread: float, steps: int):
	var end := 8 + steps * tread
	var rise := UPSTAIRS / 2 / steps
	plan.grid(0, 0, [])
	for step in steps:
		var along := (step + 0.5) * tread
		for flight in [[8 + along, -1, 0], [end - along, 1, UPSTAIRS / 2]]:
			var top: float = flight[2] + (step + 1) * rise
			var middle := Vector3(flight[0], top / 2, flight[1] * (width / 2 + 0.1))
			plan.block(middle, Vector3(tread, top, width))
	plan.block(Vector3(end + 0.8, 0.75, 0), Vector3(1.6, 1.5, 2 * width + 0.2))
	for z in [-width - 0.2, 0, width + 0.2]:
		plan.block(Vector3((8 + end) / 2, 3, z), Vector3(end - 8, 6, 0.2))
	for level in [0, UPSTAIRS]:
		plan.ground(Vector3(4, level, 0), Vector2(8, 8))
		plan.wall(Vector3(4, level, 0), Vector3.RIGHT, 0.9)
		plan.door(Vector3(4, level, 0), Vector3.LEFT).width = 0.9
		mark(4, 8, level, 2.8)
		mark(0, 4, level, 2.8)
	plan.bake()
	await settled()


func test_dog_leg_stairs_join_two_storeys_of_rooms():
	for shape in [[1.2, 0.3, 8], [1.0, 0.25, 8], [1.1, 0.28, 9], [0.9, 0.2, 8], [1.1, 0.3, 6]]:
		plan.free()
		before_each()
		await build_dog_leg(shape[0], shape[1], shape[2])
		assert_eq(plan.graph.get_warnings(), PackedStringArray(), str(shape))
		assert_true(plan.rooms[2] in plan.rooms[0].get_neighbours(), str(shape))
		var ends := [Vector3(2, 0, 2), Vector3(2, UPSTAIRS, 2)]
		for from in 2:
			var tree := send(ends[from], ends[1 - from])
			assert_eq(await result_of(tree, 30), true, str(shape))
			tree.get_parent().free()


func test_rooms_and_doors_follow_a_level_that_moves():
	await build_house(MARKINGS["unmarked stairs"])
	var on_stairs := Vector3(5, 0.5, 0)
	var room := plan.graph.get_room_at(on_stairs)
	var entry := doors[1].get_entry_point(BEDROOM)
	assert_eq(room, plan.rooms[1])
	for frame in 60:
		plan.position += Vector3(0.5, 0.1, 0)
		plan.rotation.y += 0.02
		await frames(1)
		assert_eq(plan.graph.get_room_at(plan.to_global(on_stairs)), room)
	assert_near(doors[1].get_entry_point(plan.to_global(BEDROOM)), plan.to_global(entry), 0.01)
	await settled()
	assert_eq(await result_of(send(YARD, plan.marker(BEDROOM)), 20), true)


func test_a_link_joins_rooms_while_it_is_enabled():
	plan.grid(0, 0, [])
	plan.ground(Vector3(4, 0, 0), Vector2(8, 8))
	plan.ground(Vector3(12, 2, 0), Vector2(8, 8))
	var barn := mark(0, 8, 0, 3)
	var loft := mark(8, 16, 2, 3)
	var link := NavigationLink3D.new()
	link.start_position = Vector3(7, 0.3, 0)
	link.end_position = Vector3(9, 2.3, 0)
	plan.add_child(link)
	plan.bake()
	await settled()
	assert_eq(barn.get_neighbours(), [loft])
	var can_reach := 'CanReach(target: Var("goal"))'
	assert_eq(await result_of(send(Vector3(2, 0, 2), loft, can_reach), 1), true)
	link.enabled = false
	await settled()
	assert_eq(barn.get_neighbours(), [])
	assert_eq(await result_of(send(Vector3(2, 0, -2), loft, can_reach), 1), false)


func test_a_jump_between_rooms_is_one_walk():
	plan.grid(0, 0, [])
	for x in [0, 10]:
		plan.ground(Vector3(x + 4, 0, 0), Vector2(8, 8))
		mark(x, x + 8, 0, 3)
	var link := NavigationLink3D.new()
	link.start_position = Vector3(7.3, 0.3, 0)
	link.end_position = Vector3(10.7, 0.3, 0)
	plan.add_child(link)
	plan.bake()
	await settled()
	assert_eq(await result_of(send(Vector3(2, 0, 2), Vector3(15, 0, 2)), 8), true)
	link.navigation_layers = 2
	await settled()
	assert_eq(await result_of(send(Vector3(2, 0, 2), Vector3(15, 0, -2)), 0.2), false)


## Two rooms that a door joins, and an open way beside it.
func build_two_ways():
	plan.grid(0, 0, [])
	plan.ground(Vector3(8, 0, 2), Vector2(16, 12))
	for x in [0, 8]:
		mark(x, x + 8, 0, 3).size.z = 16
	plan.wall(Vector3(8, 0, 0), Vector3.RIGHT, 1.2)
	plan.door(Vector3(8, 0, 0), Vector3.LEFT).crossed.connect(crossed.append)
	plan.bake()
	await settled()


func test_no_door_is_tried_for_a_goal_that_is_shut_in_just_beyond_an_open_way():
	await build_two_ways()
	plan.block(Vector3(9, 1.5, 6), Vector3(1.7, 3, 1.7))
	assert_eq(await result_of(send(Vector3(5, 0, 6), Vector3(8.9, 0, 6)), 15), false)
	assert_eq(crossed, [])


func test_a_door_is_used_when_the_open_way_is_blocked():
	await build_two_ways()
	assert_eq(await result_of(send(Vector3(5, 0, 7), Vector3(14, 0, 7)), 5), true)
	assert_eq(crossed, [])
	plan.block(Vector3(8, 1.5, 6.5), Vector3(0.2, 3, 5))
	assert_eq(await result_of(send(Vector3(5, 0, 6), Vector3(11, 0, 6)), 25), true)
	assert_eq(crossed.size(), 1)


func test_a_safe_room_with_an_open_side_is_not_entered():
	plan.grid(0, 0, [])
	plan.ground(Vector3(8, 0, 0), Vector2(16, 8))
	var hall := mark(0, 8, 0, 3)
	var nook := mark(8, 16, 0, 3)
	plan.bake()
	await settled()
	assert_eq(hall.get_neighbours(), [nook])
	assert_eq(await result_of(send(Vector3(2, 0, 2), Vector3(12, 0, 2)), 6), true)
	nook.safe = true
	var tree := send(Vector3(2, 0, -2), Vector3(12, 0, -2))
	assert_eq(await result_of(tree, 6), false)
	assert_near(tree.get_parent().position.x, 7.4, 0.4)


func test_a_noise_just_under_a_ceiling_is_in_the_room_below():
	plan.grid(0, 0, [])
	var below := mark(0, 8, 0, 0)
	mark(0, 8, 2.8, 0)
	var source := plan.marker(Vector3(2, 2.55, 0))
	assert_eq(plan.graph.get_room_at(source.position), below)
	assert_near(HearingSensor3D.trace_sound(source, Vector3(2, 1.55, 0)).distance, 1.0, 0.01)


func test_a_pack_spawns_apart_and_outside_safe_and_locked_rooms():
	await build(3, 1, [[0, 1], [1, 2]], true)
	plan.rooms[0].safe = true
	doors[1].locked = true
	var pack := NpcPack3D.new()
	pack.position.x = 8
	pack.behaviour = BehaviourTreeResource.from_text("Tree(root: Idle())")
	var first := plan.body(Vector3.ZERO)
	plan.remove_child(first)
	pack.add_child(first)
	pack.count = 20
	plan.add_child(pack)
	assert_true(await until(func(): return pack.get_members().size() == 20, 1))
	var bodies := pack.get_members()
	for index in bodies.size():
		assert_eq(plan.graph.get_room_at(bodies[index].global_position), plan.rooms[1])
		for other in bodies.slice(0, index):
			assert_true(other.position.distance_to(bodies[index].position) > 0.79)
