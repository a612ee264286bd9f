extends "stealth_stage.gd"

var sensor := ClueSensor.new()
var noises := []


func before_each():
	super()
	night.hide()
	player.position = Vector2(-3000, 0)
	npc.add_child(sensor)


func has_clue() -> bool:
	return await until(func(): return key("has_clue") == true, 3)


func listen_to(body: Node2D):
	var maker := NoiseMaker2D.new()
	maker.noise_made.connect(noises.append)
	body.add_child(maker)


func throw(from: Vector2, velocity: Vector2) -> RigidBody2D:
	var coin := RigidBody2D.new()
	var shape := CollisionShape2D.new()
	shape.shape = CircleShape2D.new()
	coin.add_child(shape)
	coin.gravity_scale = 0
	coin.linear_damp = 3
	coin.position = from
	coin.linear_velocity = velocity
	listen_to(coin)
	add_child(coin)
	return coin


func walk(velocity: Vector2, duration: float):
	for _frame in int(duration * 60):
		player.velocity = velocity
		player.move_and_slide()
		await frames(1)


func test_a_lamp_put_out_is_noticed_in_pixels_and_lit_again():
	var lamp := add_lamp(Vector2(96, 0))
	var clue := NpcClue2D.new()
	clue.gets_put_right = true
	lamp.add_child(clue)
	var told := []
	sensor.clue_noticed.connect(func(kind, at, _interest): told.append([kind, at]))
	await seconds(0.5)
	lamp.enabled = false
	assert_true(await has_clue())
	assert_eq([told, key("clue_position")], [[[&"light", lamp.position]], lamp.position])
	var saved := clue.save_state()
	npc.get_node("Tree").blackboard.set_value(&"has_clue", false)
	assert_true(await until(func(): return lamp.enabled and not clue.is_active(), 1))
	assert_eq(clue.load_state(saved), OK)
	assert_true(clue.is_active())


func test_a_door_left_open_leads_beyond_it_unless_it_is_too_dark_to_see():
	var door: Door2D = load("res://addons/prowl/doors/hinged_door_2d.tscn").instantiate()
	door.position = Vector2(200, 0)
	door.close_after = 0
	door.add_child(NpcClue2D.new())
	add_child(door)
	night.show()
	await seconds(0.3)
	door.open(player)
	assert_false(await has_clue())
	night.hide()
	assert_true(await has_clue())
	assert_eq(key("clue_kind"), "door")
	assert_near(key("clue_position"), Vector2(200 + 1.2 * 32, 0), 0.1)


func test_a_coin_is_heard_where_it_hits_or_else_where_it_stops():
	var coin := throw(Vector2(-100, 100), Vector2(300, 0))
	assert_true(await has_clue())
	assert_near(key("clue_position"), coin.position, 16)
	assert_eq([key("clue_kind"), noises], ["noise", [20.0]])
	add_wall(Vector2(-60, -200), Vector2(10, 100))
	throw(Vector2(-100, -200), Vector2(400, 0))
	await seconds(3)
	assert_eq(noises.size(), 2)


func test_steps_are_heard_from_above_also_after_bumping_into_a_wall():
	listen_to(player)
	add_wall(player.position + Vector2(0, 40), Vector2(50, 10))
	await walk(Vector2(0, 80), 1)
	assert_true(player.is_on_floor(), "Godot's default takes the wall for a floor")
	noises.clear()
	await walk(Vector2(0, -80), 2)
	assert_eq(noises.size(), 4)
	assert_near(noises[-1], 4.0, 0.01)


func test_a_jump_makes_no_steps_but_a_landing():
	listen_to(player)
	add_wall(player.position + Vector2(0, 15), Vector2(2000, 10))
	await walk(Vector2(0, 100), 0.2)
	player.velocity = Vector2(100, -400)
	for _frame in 70:
		player.velocity.y += 15
		player.move_and_slide()
		await frames(1)
	assert_eq(noises.size(), 1)
	assert_near(noises[0], 12.0, 0.01)
