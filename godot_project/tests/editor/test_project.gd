extends EngineTest


func test_the_offered_keys_are_those_that_the_sensors_write():
	var offered := ProwlProject.new().get_sensor_keys("res://no_such.bt.ron")
	var names := offered.map(func(key): return key.name)
	for type in ["SightSensor3D", "HearingSensor3D", "NpcVitals", "HuntDirector", "NpcCrowd3D"]:
		var part: Node = ClassDB.instantiate(type)
		for property in ClassDB.class_get_property_list(type, true):
			if property.name.ends_with("_key"):
				assert_true(String(part.get(property.name)) in names, property.name)
		for key in offered.filter(func(key): return key["class"] == type):
			assert_true(key.property in part, key.property)
		part.free()


func test_no_tree_of_the_sample_or_the_examples_has_a_problem():
	var project := ProwlProject.new()
	for path in ProwlProject.find_trees():
		if not path.begins_with("res://tests") and not path.begins_with("res://benchmarks"):
			assert_eq(project.check(ProwlTreeDocument.open(path)), [], path)


func test_a_renaming_names_the_scenes_own_values():
	var path := "res://examples/05_shared_blackboard/"
	var trees := Array(ProwlProject.find_trees()).filter(func(tree): return tree.begins_with(path))
	var project := ProwlProject.new()
	var document := ProwlTreeDocument.open(trees[0])
	var renaming := project.rename_key(trees[0], "post", "station")
	document.set_text(renaming.texts[trees[0]])
	assert_eq(
		[renaming.refusal, document.get_keys().map(func(key): return key.name).has("station")],
		["", true]
	)
	project.check(document)
	var left := project.get_leftovers(trees[0], "post", "station")
	assert_eq(left.filter(func(place): return place.path.begins_with(path)).size(), 3)
