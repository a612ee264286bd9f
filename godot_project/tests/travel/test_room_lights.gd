extends EngineTest

const FloorPlan := preload("floor_plan.gd")


func test_only_rooms_in_view_are_lit_and_they_fade():
	var plan := FloorPlan.new()
	add_child(plan)
	var doors := plan.grid(3, 1, [[0, 1], [1, 2]])
	var lamp := OmniLight3D.new()
	plan.rooms[1].add_child(lamp)
	plan.marker(Vector3.ZERO).add_to_group(&"player")
	var lights := RoomLights3D.new()
	plan.add_child(lights)
	var levels := func(): return plan.rooms.map(lights.get_brightness)
	doors[1].open()
	await seconds(0.5)
	assert_eq(levels.call(), [1.0, 0.0, 0.0])
	doors[0].open()
	await seconds(0.1)
	assert_near(levels.call()[1], 0.5, 0.25)
	assert_eq(lamp.light_energy, levels.call()[1])
	await seconds(0.2)
	assert_eq(levels.call(), [1.0, 1.0, 1.0])
	doors[0].close()
	await seconds(1.5)
	assert_eq(levels.call(), [1.0, 0.0, 0.0])
	assert_true(
		lamp.visible and lamp.light_energy == 1, "the light's own properties are as they were"
	)
	lights.enabled = false
	await seconds(0.3)
	assert_eq(levels.call(), [1.0, 1.0, 1.0])
