extends EngineTest

const STALKER := preload("res://addons/prowl/stalker/stalker.tscn")


func _idler() -> BehaviourTreeResource:
	return BehaviourTreeResource.from_text("Tree(root: Idle())")


## What a level gives back after it has been saved with `stalker` in it.
func _saved(stalker: Stalker3D) -> Stalker3D:
	var level := Node3D.new()
	level.add_child(stalker)
	stalker.owner = level
	level.set_editable_instance(stalker, true)
	var scene := PackedScene.new()
	scene.pack(level)
	level.free()
	level = scene.instantiate()
	level.process_mode = Node.PROCESS_MODE_DISABLED
	add_child(level)
	return level.get_child(0)


func test_the_roots_settings_overrule_those_of_his_parts_only_if_they_are_set():
	for is_set in [false, true]:
		var trees := [_idler(), _idler()]
		var stalker: Stalker3D = STALKER.instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
		if is_set:
			stalker.hunt_behaviour = trees[1]
			stalker.mover_speed = 5.0
		stalker.get_node("BehaviourTree").behaviour = trees[0]
		stalker.get_node("Mover").speed = 2.0
		stalker = _saved(stalker)
		assert_eq(stalker.get_node("BehaviourTree").behaviour, trees[int(is_set)])
		assert_eq(stalker.get_node("Mover").speed, 5.0 if is_set else 2.0)


func test_a_tree_given_on_an_errand_waits_for_its_end():
	var stalker := _saved(STALKER.instantiate())
	stalker.send_to(Vector3.ONE)
	stalker.hunt_behaviour = _idler()
	stalker.mover_speed = 1.0
	assert_eq(stalker.get_node("Mover").speed, 1.0)
	assert_eq(stalker.get_node("BehaviourTree").behaviour, stalker.errand_behaviour)
	stalker.release()
	assert_eq(stalker.get_node("BehaviourTree").behaviour, stalker.hunt_behaviour)
