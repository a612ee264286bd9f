extends "yard.gd"

const DOORWAY = Vector3(5.1, 0, 2.45)

var corpse: Stalker3D
var vitals: NpcVitals


func before_each():
	super()
	await start()
	add_player(Vector3(14, 0, 4))
	corpse = add_npc(DOORWAY, Vector3.LEFT, "Tree(root: Idle())")
	vitals = corpse.get_node("Vitals")
	vitals.max_health = 10
	await seconds(0.5)


func test_a_corpse_in_a_doorway_stops_nobody_and_stays_where_it_fell():
	var fell_at := corpse.position
	vitals.take_damage(10)
	var walker := add_npc(
		Vector3(2, 0, 2.45), Vector3.RIGHT, "Tree(root: MoveTo(target: (8, 0, 2.45)))"
	)
	assert_true(await until(func(): return walker.position.x > 7, 6))
	walker.free()
	var player := add_player(Vector3(4, 0.05, 2.45))
	for frame in 60:
		await frames(1)
		player.move_and_collide(Vector3.RIGHT * 0.04)
	assert_near(player.position.x, 6.4, 0.01)
	assert_near(corpse.position, fell_at, 0.05)


func test_he_is_solid_again_when_revived_or_loaded_alive():
	corpse.collision_layer = 5
	var living := BehaviourServer.save_state(level)
	vitals.take_damage(10)
	var dead := BehaviourServer.save_state(level)
	for state in [[living, 5], [dead, 0], [dead, 0]]:
		BehaviourServer.load_state(level, state[0])
		assert_eq(corpse.collision_layer, state[1])
	vitals.heal(10)
	assert_eq(corpse.collision_layer, 5)
	vitals.solid_when_dead = true
	vitals.take_damage(10)
	assert_eq(corpse.collision_layer, 5)
