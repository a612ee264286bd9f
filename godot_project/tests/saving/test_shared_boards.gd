extends EngineTest
## Boards that several NPCs share.


## A level whose one NPC shares a board with this key.
func new_level(key: String, is_in_scene: bool) -> Blackboard:
	for old in get_children():
		old.free()
	var shared := Blackboard.new()
	shared.initial_values = {key: 0}
	if is_in_scene:
		add_child(shared, true)
	var tree := BehaviourTree.new()
	tree.behaviour = BehaviourTreeResource.from_text(
		'Tree(blackboard: {"%s": Int}, root: Guard(when: "%s > 0", child: Idle))' % [key, key]
	)
	var npc := Node3D.new()
	npc.name = "Guard"
	npc.add_child(tree, true)
	add_child(npc)
	tree.blackboard.parent_board = shared
	return shared


func test_one_is_saved_in_or_out_of_the_scene_and_its_key_may_be_renamed():
	for is_in_scene in [true, false]:
		var boards := [new_level("alarm", is_in_scene)]
		boards[0].set_value(&"alarm", 42)
		await frames(2)
		var saved := BehaviourServer.save_state(self)
		for key in ["alarm", "alert"]:
			boards.append(new_level(key, is_in_scene))
			assert_eq(BehaviourServer.load_state(self, saved), OK)
			assert_eq(boards[-1].get_value(key), 42, "%s %s" % [key, is_in_scene])
		if not is_in_scene:
			boards.map(func(board): board.free())
