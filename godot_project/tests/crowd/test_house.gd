extends EngineTest


func test_members_find_their_way_to_every_room_on_both_storeys():
	var level: Node3D = load("res://game/level/harrow_house.tscn").instantiate()
	add_child(level)
	for door in level.get_node("%RoomGraph").get_doors():
		door.close_after = 0
		door.open_direction = 1
	for room in level.get_node("%RoomGraph").get_rooms():
		room.safe = false
	var crowd := NpcCrowd3D.new()
	crowd.target_group = &""
	crowd.behaviour = (
		BehaviourTreeResource
		. from_text(
			"""Tree(blackboard: {"goal": Node}, root: Sequence(children: [
			MoveTo(target: Var("goal")), Idle()]))"""
		)
	)
	add_child(crowd)
	var goals := {}
	for room in level.get_node("%RoomGraph").get_rooms():
		var member := crowd.spawn(level.get_node("%PlayerStart").global_position)
		goals[member] = room.get_node("Spot")
		crowd.set_value(member, &"goal", goals[member])
	await seconds(40)
	for member in goals:
		var spot: Node3D = goals[member]
		assert_near(
			crowd.get_member_position(member), spot.global_position, 1.0, str(spot.get_path())
		)
