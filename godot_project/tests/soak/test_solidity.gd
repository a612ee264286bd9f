extends "yard.gd"
## Overlaps and clips, by a hunter's whole shape.


func test_two_bodies_overlap_only_when_deep_and_for_long():
	hunter(Vector3.ZERO)
	var other := hunter(Vector3(0.75, 0, 0))
	await seconds(1)
	other.position.x = 0.65
	await seconds(0.35)
	other.position.x = 0.75
	await seconds(1)
	assert_eq(found(), [])
	other.position.x = 0.65
	await seconds(3)
	assert_eq(found(), ["overlap: with Hunter1"])


func test_what_he_stands_beside_is_found_but_not_the_ground():
	var hull := Hull.new(hunter(Vector3.ZERO))
	var beam := box(StaticBody3D.new(), Vector3(0, 2.3, 0), Vector3(4, 0.2, 0.2))
	box(StaticBody3D.new(), Vector3(1.5, 1, 0), Vector3.ONE)
	await frames(2)
	assert_eq(hull.find_neighbours(0.35), [beam])


func test_a_loose_body_in_him_is_an_overlap():
	box(RigidBody3D.new(), Vector3(0.3, 0.5, 0), Vector3.ONE * 0.3).freeze = true
	hunter(Vector3.ZERO)
	await seconds(1)
	assert_eq(found(), ["overlap: with Thing"])


func test_standing_in_an_obstacle_is_an_overlap():
	var obstacle := NavigationObstacle3D.new()
	obstacle.name = "Pond"
	obstacle.radius = 1.0
	level.add_child(obstacle)
	var body := hunter(Vector3(1.35, 0, 0))
	observers[0].obstacles.append(obstacle)
	await seconds(1)
	assert_eq(found(), [])
	body.position.x = 1.25
	await seconds(1)
	assert_eq(found(), ["overlap: with Pond"])


func test_a_shoulder_in_a_wall_is_a_clip_but_brushing_it_is_not():
	box(StaticBody3D.new(), Vector3(0, 1, -0.1), Vector3(4, 2, 0.2))
	var body := hunter(Vector3(-3, 0, 0.35))
	await walk(body, [Vector3(3, 0, 0.35), Vector3(3, 0, 0.25)])
	assert_eq(found(), [])
	await walk(body, [Vector3(-3, 0, 0.25)])
	assert_eq(found().map(func(line): return line.left(10)), ["clip: into"])


func test_shins_through_a_low_table_are_a_clip():
	box(StaticBody3D.new(), Vector3(0, 0.2, 0), Vector3(1, 0.4, 1))
	await walk(hunter(Vector3(-2, 0, 0)), [Vector3(2, 0, 0)])
	assert_eq(found().map(func(line): return line.left(10)), ["clip: into"])


func test_a_leap_through_a_wall_is_a_clip():
	box(StaticBody3D.new(), Vector3(0, 1, 0), Vector3(0.1, 2, 4))
	var body := hunter(Vector3(-1, 0, 0))
	await seconds(0.5)
	body.position.x = 1
	await seconds(0.5)
	assert_eq(found().map(func(line): return line.left(13)), ["clip: through"])
