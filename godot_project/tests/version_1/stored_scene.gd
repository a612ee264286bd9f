extends RefCounted


## Asserts that each node has the properties in the scene's file. Returns how many those are.
static func compare(test: EngineTest, path: String) -> int:
	var packed: PackedScene = load(path)
	var stored := packed.get_state()
	var scene := packed.instantiate()
	var count := 0
	for index in stored.get_node_count():
		var node := scene.get_node(stored.get_node_path(index))
		test.assert_eq(node.get_class(), stored.get_node_type(index))
		for property in stored.get_node_property_count(index):
			var title := stored.get_node_property_name(index, property)
			var as_stored := func(value): return node.get_path_to(value) if value is Node else value
			var loaded = node.get(title)
			loaded = loaded.map(as_stored) if loaded is Array else as_stored.call(loaded)
			var value = stored.get_node_property_value(index, property)
			if value is float:
				test.assert_near(loaded, value, 1e-4, "%s.%s" % [node.name, title])
			else:
				test.assert_eq(loaded, value, "%s.%s" % [node.name, title])
			count += 1
	scene.free()
	return count
