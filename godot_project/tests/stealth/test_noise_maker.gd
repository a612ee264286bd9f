extends "stage.gd"

var maker := NoiseMaker3D.new()
var radii := []


func before_each():
	super()
	maker.noise_made.connect(radii.append)


func walk(speed: float, duration: float):
	for _frame in duration * 60:
		player.velocity = Vector3(0, player.velocity.y - 9.8 / 60, -speed)
		player.move_and_slide()
		await frames()


func test_steps_carry_by_their_speed_and_standing_is_silent():
	player.add_child(maker)
	await walk(0, 1)
	player.position.z = 30
	await walk(0, 1)
	assert_eq(radii, [])
	await walk(2.5, 4)
	assert_eq(radii.size(), 8)
	assert_near(radii[-1], 4.0, 0.05)
	assert_ne(key("heard_noise"), true)
	await walk(5, 3)
	assert_near(radii[-1], 12.1, 0.2)
	assert_eq(key("noise_source"), player)
	maker.loudness = 0
	radii.clear()
	await walk(-5, 1)
	assert_eq(radii, [])


func test_a_jump_is_silent_until_it_lands():
	player.add_child(maker)
	await walk(0, 0.5)
	player.velocity.y = 5
	await walk(5, 0.9)
	assert_eq(radii, [])
	await walk(0, 0.5)
	assert_eq(radii.size(), 1)
	assert_near(radii[0], 10.0, 0.7)


func test_a_thrown_thing_is_heard_where_it_lands_and_not_where_it_lay():
	var bottle: RigidBody3D = add_box(Vector3(0, 0.15, 8), Vector3.ONE * 0.2, RigidBody3D.new())
	bottle.add_child(maker)
	await seconds(1)
	bottle.linear_velocity = Vector3(5, 6, 0)
	await seconds(1)
	assert_eq(radii, [])
	assert_true(await until(func(): return key("heard_noise"), 1))
	assert_near(key("noise_position"), Vector3(5.7, 0.1, 8), 0.6)
	assert_near(radii[0], 20.0, 2.0)
	await seconds(3)
	var count := radii.size()
	await seconds(2)
	assert_eq(radii.size(), count)
