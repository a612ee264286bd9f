extends "res://tests/crowd/yard_test.gd"


func after_each():
	get_tree().physics_interpolation = false


func scene_of(mesh: Mesh) -> PackedScene:
	var model: Node3D = load(GHOUL).instantiate()
	model.scene_file_path = ""
	for part in model.find_children("*", "", true, false):
		part.scene_file_path = ""
		part.owner = model
		if part is MeshInstance3D:
			part.mesh = mesh
	var scene := PackedScene.new()
	scene.pack(model)
	model.free()
	return scene


func test_members_are_drawn_in_tiles_that_bound_them():
	await bake()
	var crowd := add_crowd(tree("", "Idle()"))
	crowd.spawn_radius = 50
	crowd.count = 300
	await frames(3)
	var drawn := 0
	for tile: MultiMeshInstance3D in crowd.get_children(true):
		var rows := tile.multimesh.buffer
		var bounds := tile.multimesh.custom_aabb
		assert_true(bounds.size.x < 26 and bounds.size.z < 26)
		for at in range(0, tile.multimesh.visible_instance_count * 16, 16):
			drawn += int(bounds.has_point(Vector3(rows[at + 3], rows[at + 7] + 1.6, rows[at + 11])))
	assert_eq(drawn, 300)
	assert_eq(crowd.get_multimesh().visible_instance_count, 300)


func test_a_model_keeps_its_material_and_gains_coarser_meshes():
	await bake()
	var sphere := SphereMesh.new()
	sphere.material = StandardMaterial3D.new()
	sphere.material.normal_enabled = true
	sphere.material.normal_texture = PlaceholderTexture2D.new()
	sphere.material.cull_mode = BaseMaterial3D.CULL_DISABLED
	sphere.material.next_pass = ORMMaterial3D.new()
	var crowd := add_crowd()
	crowd.model = scene_of(sphere)
	await frames(2)
	var mesh: ArrayMesh = crowd.get_multimesh().mesh
	var material: ShaderMaterial = mesh.surface_get_material(0)
	assert_eq(material.get_shader_parameter(&"normal_texture"), sphere.material.normal_texture)
	assert_true("cull_disabled" in material.shader.code)
	assert_true("#define HAS_ORM" in material.next_pass.shader.code)
	assert_true(RenderingServer.mesh_get_surface(mesh.get_rid(), 0).lods.size() > 2)


func test_a_server_whose_meshes_are_stripped_times_blows_by_the_clips():
	await bake()
	var frames_of := {}
	for model in [load(GHOUL), scene_of(PlaceholderMesh.new()), null]:
		var crowd := add_crowd()
		crowd.model = model
		crowd.tick_interval = 0
		crowd.spawn(Vector3(1, 0, 0))
		var began := Engine.get_physics_frames()
		await crowd.blow_landed
		frames_of[model] = Engine.get_physics_frames() - began
		crowd.queue_free()
		await frames(2)
	var waits := frames_of.values()
	assert_near(waits[1], waits[0], 1)
	assert_true(absi(waits[2] - waits[0]) > 2, str(waits))


func test_clips_fade_and_interpolation_mixes_no_members():
	get_tree().physics_interpolation = true
	await bake()
	var crowd := add_crowd()
	crowd.model = load(GHOUL)
	var members := [crowd.spawn(Vector3(-15, 0, 0)), crowd.spawn(Vector3(15, 0, 0))]
	await frames(2)
	var faded := []
	for _frame in 30:
		await frames(1)
		faded.append(crowd.get_multimesh().buffer[14])
	assert_true(faded.any(func(share): return share > 0.2 and share < 0.8))
	assert_eq(faded[-1], 1.0)
	crowd.remove(members[0])
	var row := crowd.get_multimesh().buffer
	assert_near(Vector3(row[3], row[7], row[11]), crowd.get_member_position(members[1]), 0.1)
	for tile in crowd.get_children(true):
		assert_false(tile.is_physics_interpolated())
