extends "res://tests/crowd/yard_test.gd"

var pack: NpcPack3D


class Busybody:
	extends CharacterBody3D
	var frames := 0

	func _physics_process(_delta):
		frames += 1


func before_each():
	super()
	pack = NpcPack3D.new()
	add_child(pack)


## The body that the pack makes of `character`.
func enlist(character: Node3D, position: Vector3) -> CharacterBody3D:
	character.position = position
	pack.add_child(character)
	return await pack.member_joined


func branch(body: Node) -> String:
	var running: PackedStringArray = body.get_node("BehaviourTree").get_running_nodes()
	return running[1] if running.size() > 1 else ""


func test_a_bare_model_sees_over_a_low_wall_and_walks_round_it():
	add_wall(1.0)
	await bake()
	var body := await enlist(load(GHOUL).instantiate(), Vector3(0, 0, -4))
	player.position.z = -2.6
	var widest := 0.0
	for _frame in 420:
		await frames(1)
		widest = maxf(widest, absf(body.position.x))
		if player.wounds:
			break
	assert_eq(player.wounds, [10.0])
	assert_true(widest > 5.2, "it went round the end before it struck")


func test_clear_ground_is_crossed_with_no_path_query():
	await bake()
	var body := await enlist(CharacterBody3D.new(), Vector3(12, 0, 9))
	assert_true(await until(func(): return player.wounds.size() > 0, 5))
	for navigator in body.find_children("", "NavigationAgent3D", true, false):
		assert_eq(navigator.get_current_navigation_path().size(), 0)


func test_a_chase_restarts_no_animation():
	await bake()
	var body := await enlist(load(GHOUL).instantiate(), Vector3(0, 0, 15))
	var clips: AnimationPlayer = body.find_children("", "AnimationPlayer", true, false)[0]
	assert_true(await until(func(): return clips.current_animation == &"run", 2))
	var started := []
	clips.animation_started.connect(func(clip): started.append(clip))
	for _frame in 150:
		player.position.x += 0.05
		await frames(1)
	assert_eq(started, [])
	assert_true(await until(func(): return player.wounds.size() == 2, 8))
	assert_eq(started.count(&"attack"), 2)


func test_clones_are_solid_and_take_sides_of_their_own():
	await bake()
	pack.position.z = 10
	pack.spawn_radius = 3
	pack.count = 10
	pack.add_child(CharacterBody3D.new())
	await seconds(7)
	var members := pack.get_members()
	var sides := {}
	for body in members:
		var others := members.filter(func(other): return other != body)
		var gaps := others.map(func(other): return other.position.distance_to(body.position))
		assert_true(gaps.min() > 0.6, "%.2f m from another" % gaps.min())
		assert_true(body.global_position.length() < 2.6, "all press round the player")
		sides[Vector2(body.global_position.x, body.global_position.z).sign()] = true
	assert_eq(members.size(), 10)
	assert_true(sides.size() >= 3, "they do not stack")
	pack.count = 0
	await frames(2)
	assert_eq(pack.get_members(), [members[0]], "only clones are freed")


func test_a_wounded_member_flees_and_a_dead_one_is_freed():
	add_wall(1.0)
	await bake()
	var body := await enlist(load(GHOUL).instantiate(), Vector3(0, 0, -2))
	await seconds(0.5)
	NpcVitals.deal_damage(body, 80)
	assert_true(await until(func(): return branch(body) == "Flee", 0.5))
	assert_true(await until(func(): return body.position.length() >= 20, 15))
	var dead := []
	pack.member_died.connect(func(member): dead.append(member))
	NpcVitals.deal_damage(body, 20)
	assert_eq([dead, pack.get_members()], [[body], []])
	await seconds(3.1)
	assert_eq(pack.get_child_count(), 0)


func test_it_wanders_when_nobody_is_in_sight():
	await bake()
	pack.sight_range = 1
	var body := await enlist(CharacterBody3D.new(), Vector3(20, 0, 20))
	assert_true(await until(func(): return body.position.distance_to(Vector3(20, 0, 20)) > 3, 30))
	assert_eq(branch(body), "Wander")


func test_own_scripts_and_extra_colliders_are_switched_off_only_if_asked():
	await bake()
	for is_asked in [false, true]:
		pack.disable_scripts = is_asked
		pack.disable_extra_colliders = is_asked
		var busybody := Busybody.new()
		for _index in 2:
			var collider := CollisionShape3D.new()
			collider.shape = CapsuleShape3D.new()
			collider.position.y = 1
			busybody.add_child(collider)
		await enlist(busybody, Vector3(9, 0, 9))
		var before := busybody.frames
		await frames(5)
		assert_eq(busybody.frames == before, is_asked)
		assert_eq(
			[busybody.get_child(0).disabled, busybody.get_child(1).disabled], [false, is_asked]
		)


func test_markers_are_left_alone_and_nothing_to_clone_is_reported():
	expect_warning("nothing to clone")
	await bake()
	pack.add_child(Marker3D.new())
	pack.count = 3
	await frames(5)
	assert_eq(pack.get_members(), [])
