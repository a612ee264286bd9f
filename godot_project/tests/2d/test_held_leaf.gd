extends "res://tests/2d/tile_yard.gd"


func test_a_leaf_that_a_body_holds_open_is_not_solid_until_it_is_in_its_frame():
	await lay_hall()
	var door: Door2D = load("res://addons/prowl/doors/hinged_door_2d.tscn").instantiate()
	door.position = tiles.at(Vector2(10, 6))
	add_child(RoomGraph2D.new())
	add_child(door)
	door.open()
	await seconds(1)
	var leaf: AnimatableBody2D = door.get_node("Leaf")
	var body := add_npc(Vector2.ZERO, "root: Idle", [NavigationMover2D.new()])
	body.position = leaf.position.lerp(leaf.transform * Vector2(0, 38), 0.6) + door.position
	body.position.y += 14
	await frames(2)
	var angles_in_physics := []
	var state := PhysicsServer2D.BODY_STATE_TRANSFORM
	var placed := PhysicsServer2D.body_get_state.bind(leaf.get_rid(), state)
	door.closed.connect(func(): angles_in_physics.append(placed.call().get_rotation()))
	door.close()
	var widest := 0.0
	for _frame in 90:
		await frames(1)
		if door.get_openness() < 0.1:
			widest = maxf(widest, absf(leaf.rotation))
	assert_eq(angles_in_physics, [0.0])
	assert_true(widest > 1, "he held it open")
	assert_eq([leaf.rotation, leaf.collision_layer], [0.0, 1])
