extends "bake_test.gd"


## A door as a user might make one: a fixed body on a hinge, which a script or a clip turns.
func own_door_scene() -> PackedScene:
	var door := Node3D.new()
	door.set_script(preload("own_door.gd"))
	var hinge := Node3D.new()
	hinge.name = "Hinge"
	door.add_child(hinge)
	block(Vector3(-0.03, 0, 0), Vector3(0.03, 2.1, 0.9), hinge)
	var clip := Animation.new()
	clip.track_set_path(clip.add_track(Animation.TYPE_VALUE), "Hinge:rotation:y")
	clip.track_insert_key(0, 0.0, 0.0)
	clip.track_insert_key(0, 1.0, 1.7)
	var player := AnimationPlayer.new()
	player.name = "Clips"
	player.add_animation_library("", AnimationLibrary.new())
	player.get_animation_library("").add_animation("swing", clip)
	door.add_child(player)
	for part in door.find_children("*", "", true, false):
		part.owner = door
	var scene := PackedScene.new()
	scene.pack(door)
	door.free()
	ResourceSaver.save(scene, "user://own_door.tscn")
	return load("user://own_door.tscn")


func adopt(settings: Dictionary) -> Node3D:
	var controls := DoorControls.new()
	controls.scene = own_door_scene()
	for property in settings:
		controls.set(property, settings[property])
	graph.bake_own_doors = [controls]
	var own: Node3D = controls.scene.instantiate()
	own.position = Vector3(5.1, 0, 2)
	level.add_child(own)
	build()
	await bake()
	return own


func test_the_games_own_door_is_worked_by_its_methods_and_followed():
	var own = await adopt(
		{open_method = "toggle", close_method = "toggle", locked_property = "is_bolted"}
	)
	var door: Door = room_at(2).get_doors()[0]
	assert_eq([counts(), door.get_node(door.adopted)], [[3, 2], own])
	own.toggle()
	await seconds(1.5)
	assert_true(door.is_open(), "the player opened it")
	own.toggle()
	own.is_bolted = true
	await seconds(1.5)
	assert_eq([door.is_open(), door.locked, own.toggles], [false, true, 2])
	door.locked = false
	await frames(2)
	assert_false(own.is_bolted)
	assert_true(await is_hunted_at(13))
	assert_eq(own.toggles, 3)


func test_the_games_own_door_is_worked_by_its_animation():
	var own = await adopt({animation = "swing"})
	assert_true(await is_hunted_at(8))
	assert_near(own.get_node("Hinge").rotation.y, 1.7, 0.01)


func test_a_method_that_the_games_door_lacks_is_named():
	await adopt({open_method = "togle"})
	expect_error("did you mean `toggle`?")
	room_at(2).get_doors()[0].open()
	await frames(3)
