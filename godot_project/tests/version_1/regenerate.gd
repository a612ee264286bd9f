extends SceneTree
## Writes the files that test_version_1.gd loads. They stand for what users have on their disks, so
## never run this once version 1 is released.
##
## cargo xtask play -- --headless --fixed-fps 60 --script res://tests/version_1/regenerate.gd

const SavedLevel = preload("saved_level.gd")
const FOLDER := SavedLevel.FOLDER

var _expected := ConfigFile.new()


func _initialize():
	seed(1)
	await physics_frame
	var text := FileAccess.get_file_as_string(FOLDER + "every_node.bt.ron")
	for kind in ProwlTreeDocument.get_kinds():
		if not (kind.kind + "(") in text:
			push_error("Add %s to every_node.bt.ron." % kind.kind)
	_store_scene()
	await _store_states()
	await _store_sample()
	_expected.save(FOLDER + "expected.cfg")
	quit()


func _frames(count: int):
	for _frame in count:
		await physics_frame


func _store_states():
	var level := SavedLevel.new()
	root.add_child(level)
	await level.set_up()
	var recorder := BehaviourRecorder.new()
	recorder.watch(level.stalker)
	var board := level.tree().blackboard
	level.stalker.teleport(Vector3(1, 0, 2))
	level.stalker.confine([level.rooms[0]])
	level.player.position = Vector3(1, 0, -2)
	level.crowd.count = 4
	board.set_value("colour", Color.RED)
	board.set_value("table", {"nested": [1.5, "é", Vector2.ONE]})
	await _frames(90)
	level.crowd.damage(level.crowd.get_members()[0], 70)
	level.crowd.damage(level.crowd.get_members()[1], 100)
	HearingSensor3D.make_noise(level.player, 20)
	level.node_of("NpcVitals").take_damage(25)
	level.node_of("NpcVitals").stun()
	level.doors[0].open()
	await _frames(15)
	level.doors[0].locked = true
	for type in SavedLevel.CLASSES:
		var file := FileAccess.open(FOLDER + type.to_snake_case() + ".state", FileAccess.WRITE)
		file.store_buffer(level.node_of(type).save_state())
		_expected.set_value("states", type, str(level.observe(type)))
	await _frames(60)
	_expected.set_value("tree", "a_second_later", ["laps", "script_ticks"].map(board.get_value))
	board.set_value("laps", -1)
	level.tree().behaviour = load(FOLDER + "member.bt.ron")
	await _frames(5)
	board.set_value("sees_target", false)
	await _frames(5)
	recorder.save_trace(FOLDER + "agent.prowltrace")
	var reader := ProwlTraceReader.new()
	reader.open(FOLDER + "agent.prowltrace")
	_expected.set_value("trace", "read", str(SavedLevel.observe_trace(reader)))
	level.free()


func _store_sample():
	var game: Game = load("res://game/game.tscn").instantiate()
	game.save_file = SaveFile.new(FOLDER + "sample.save")
	root.add_child(game)
	await _frames(30)
	game.get_node("Things/StudyKey").use(game.player)
	game.entrance.let_loose()
	await _frames(300)
	game.save_file.write(game.capture())
	_expected.set_value("sample", "game", [game.objective(), game.mr_x.position])
	game.free()
	Settings.volume = 0.25
	Settings.music_volume = 0.5
	Settings.sensitivity = 2.0
	Settings.brightness = 1.5
	Settings.quality = Settings.Quality.LOW
	Settings.classic_hunt = true
	Settings.write(FOLDER + "settings.cfg")
	await Silence.wait_for_mixer(self)


## A node of each class, with no property left as it was.
func _store_scene():
	var scene := Node3D.new()
	scene.name = "EveryClass"
	var types := SavedLevel.classes().filter(
		func(type): return ClassDB.is_parent_class(type, "Node") and ClassDB.can_instantiate(type)
	)
	for type in types + ["AnimationPlayer"]:
		var node: Node = ClassDB.instantiate(type)
		node.name = type
		scene.add_child(node)
		node.owner = scene
	for type in types:
		var node := scene.get_node(type)
		for property in ClassDB.class_get_property_list(type, true):
			if property.usage & PROPERTY_USAGE_STORAGE:
				var usual = node.get(property.name)
				node.set(property.name, _unusual(usual, property, node))
				if is_same(node.get(property.name), usual):
					push_error("%s.%s needs a value." % [type, property.name])
	var tree: BehaviourTree = scene.get_node("BehaviourTree")
	tree.set("keys/laps", 5)
	tree.set("signals/name/node", ^"../Door")
	tree.set("signals/name/method", "close")
	var packed := PackedScene.new()
	packed.pack(scene)
	ResourceSaver.save(packed, FOLDER + "every_class.tscn")
	scene.free()


func _unusual(usual, property: Dictionary, node: Node):
	var scene := node.get_parent()
	if usual is Dictionary:
		var entries: Dictionary = usual.duplicate()
		entries[&"name"] = "..:name"
		return entries
	if usual is Array:
		var items: Array = usual.duplicate()
		items.append(scene.get_node("Door"))
		return items
	if property.type == TYPE_OBJECT:
		return _object_of(property.class_name, node)
	if usual is bool:
		return not usual
	if usual is int or usual is float:
		return usual + (1 if usual is int else -0.125 if usual > 0.125 else 0.125)
	var others := {
		TYPE_VECTOR3: Vector3(1, 2, 3),
		TYPE_AABB: AABB(Vector3.ONE, Vector3.ONE),
		TYPE_NODE_PATH: ^"../AnimationPlayer",
		TYPE_PACKED_STRING_ARRAY: PackedStringArray(["other"]),
		TYPE_PACKED_INT32_ARRAY: PackedInt32Array([1]),
		TYPE_PACKED_VECTOR3_ARRAY: PackedVector3Array([Vector3.UP]),
	}
	return others.get(property.type, "other_" + property.name)


func _object_of(type: String, node: Node) -> Object:
	if type == "PackedScene":
		return load("res://addons/prowl/stalker/stalker.tscn")
	if type == "BehaviourTreeResource" and node is NpcPack3D:
		return BehaviourTreeResource.from_text("Tree(root: Idle())")
	if type == "BehaviourTreeResource":
		return load(FOLDER + "member.bt.ron")
	var scene := node.get_parent()
	for other in scene.get_children():
		if other.is_class(type) and other != node:
			return other
	var another: Node = ClassDB.instantiate(type)
	scene.add_child(another, true)
	another.owner = scene
	return another
