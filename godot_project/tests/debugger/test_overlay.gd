extends "res://tests/hunt/house.gd"

const LAYERS = [
	"show_sight",
	"show_noises",
	"show_routes",
	"show_beliefs",
	"show_memory",
	"show_places",
	"show_queries"
]


func overlay_of(layer: String, parent: Node = self) -> HuntOverlay3D:
	var overlay := HuntOverlay3D.new()
	for other in LAYERS:
		overlay.set(other, other == layer)
	parent.add_child(overlay)
	return overlay


func corners(overlay: HuntOverlay3D) -> Array:
	var mesh: ArrayMesh = overlay.get_child(0, true).mesh
	return mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX] if mesh.get_surface_count() else []


func labels(overlay: HuntOverlay3D) -> Array:
	var shown := overlay.get_child(0, true).get_children().filter(func(label): return label.visible)
	return shown.map(func(label): return label.text.strip_edges())


func is_drawn_near(overlay: HuntOverlay3D, point: Vector3, within: float) -> bool:
	return corners(overlay).any(func(corner): return corner.distance_to(point) < within)


func test_a_sight_cone_lies_ahead_and_stops_at_walls():
	await start(Vector3(18, 0, 16), Vector3.FORWARD, spot("BoilerRoom"))
	tree.active = false
	var overlay := overlay_of("show_sight")
	await frames(3)
	# Behind him there is only his touch range.
	var hall := AABB(Vector3(12.8, -0.5, 10.8), Vector3(10.4, 1.0, 6.5))
	assert_true(corners(overlay).all(hall.has_point))
	assert_true(is_drawn_near(overlay, Vector3(18, 0, 11), 0.4))


func test_a_noise_shows_for_a_moment_and_only_in_its_own_world():
	await start(spot("Hall"), Vector3.FORWARD, spot("BoilerRoom"))
	var overlay := overlay_of("show_noises")
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	add_child(viewport)
	var elsewhere := overlay_of("show_noises", viewport)
	HearingSensor3D.make_noise(player, 3.0)
	await frames(3)
	assert_true(is_drawn_near(overlay, player.position + Vector3.RIGHT * 3.0, 0.2))
	assert_eq([corners(elsewhere), labels(elsewhere)], [[], []])
	await seconds(2.0)
	assert_eq(corners(overlay), [])


func test_the_route_goes_through_each_door_to_the_destination():
	await start(spot("Hall"), Vector3.FORWARD, spot("BoilerRoom"))
	var overlay := overlay_of("show_routes")
	retreat_to(spot("Chapel"))
	await seconds(0.5)
	for point in [part("ParlourDoor").global_position, part("ChapelDoor").global_position]:
		assert_true(is_drawn_near(overlay, point, 0.4), str(point))
	assert_true(is_drawn_near(overlay, spot("Chapel"), 0.6))
	assert_true(labels(overlay)[0].contains("Retreat"), str(labels(overlay)))


func test_rooms_are_labelled_with_his_belief_and_a_hidden_overlay_does_nothing():
	await start(spot("Hall"), Vector3.FORWARD, spot("BoilerRoom"), HONEST)
	var overlay := overlay_of("show_beliefs")
	await frames(3)
	mr_x.get_node("Beliefs").suspect(spot("Chapel"), 1.0)
	await frames(2)
	var chance: float = mr_x.get_node("Beliefs").get_room_beliefs()[part("Chapel")]
	var said: Array = labels(overlay).filter(func(text): return text.begins_with("Chapel "))
	assert_near(said[0].to_int(), chance * 100.0, 2.0)
	overlay.agent = mr_x
	mr_x.free()
	await frames(2)
	assert_eq(labels(overlay), [])
	overlay.hide()
	assert_false(overlay.is_physics_processing())


func test_no_label_covers_another_when_seen_from_above():
	await start(spot("Hall"), Vector3.FORWARD, spot("BoilerRoom"), HONEST)
	var overlay := overlay_of("show_beliefs")
	var camera := Camera3D.new()
	camera.transform = Transform3D(Basis(Vector3.RIGHT, -PI / 2), spot("Hall") + Vector3.UP * 60)
	add_child(camera)
	await frames(3)
	var taken := []
	for label: Label3D in overlay.get_child(0, true).get_children():
		if label.visible:
			# A label of fixed size is drawn as if it were a metre away.
			var seen := camera.to_local(label.position)
			var centre := Vector2(seen.x, seen.y) / -seen.z / label.pixel_size + label.offset
			var size := ThemeDB.fallback_font.get_multiline_string_size(label.text, 0, -1, 32)
			var rect := Rect2(centre - size / 2, size).grow(-1)
			assert_false(taken.any(rect.intersects), label.text)
			taken.append(rect)
	assert_true(taken.size() > 5)


func test_a_memory_shows_its_level_and_records_with_the_faction():
	await start(spot("Hall"), Vector3.FORWARD, spot("BoilerRoom"))
	tree.active = false
	mr_x.add_child(NpcFaction.new())
	var overlay := overlay_of("show_memory")
	var place := mr_x.position + Vector3.RIGHT * 3
	mr_x.get_node("NpcMemory").notice(player, place, 0.8, "smell")
	await seconds(1)
	assert_true(is_drawn_near(overlay, place, 0.5))
	for text in ["searching", "enemies", "Player: smell 79%, 1 s ago"]:
		assert_true(text in labels(overlay), "%s in %s" % [text, labels(overlay)])
