extends EngineTest
## The addon's stalker scene, on open ground with no rooms.

const STALKER = preload("res://addons/prowl/stalker/stalker.tscn")
const Dummy = preload("../senses/dummy.gd")

var player := Dummy.new()
var stalker: Stalker3D = STALKER.instantiate()


func before_each():
	var ground := StaticBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = WorldBoundaryShape3D.new()
	ground.add_child(shape)
	add_child(ground)
	var region := NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	var corners := [Vector3.LEFT, Vector3.FORWARD, Vector3.RIGHT, Vector3.BACK]
	region.navigation_mesh.vertices = corners.map(func(corner): return corner * 60)
	region.navigation_mesh.add_polygon([0, 1, 2, 3])
	add_child(region)
	player.position.z = 30
	add_child(player)


func test_he_finds_and_strikes_a_player_who_is_out_of_sight():
	add_child(stalker)
	assert_true(await until(func(): return player.damage_taken > 0, 20))


func test_his_damage_is_a_key_of_his_tree():
	var tree := stalker.get_node("BehaviourTree")
	tree.set("keys/damage", 40.0)
	add_child(stalker)
	await until(func(): return player.damage_taken > 0, 20)
	assert_eq(player.damage_taken, 40.0)


func test_each_missing_piece_is_named():
	expect_warning("add a HearingSensor3D")
	stalker.get_node("Hearing").free()
	stalker.get_node("Vitals").free()
	add_child(stalker)
	await seconds(20)
	assert_true(stalker.position.distance_to(player.position) < 2)
	assert_true(player.damage_taken > 0, "his blows need no vitals")


func make_honest():
	stalker.get_node("BehaviourTree").behaviour = load(
		"res://addons/prowl/trees/stalker_honest.bt.ron"
	)


func test_the_honest_tree_searches_open_ground():
	make_honest()
	add_child(stalker)
	assert_true(await until(func(): return player.damage_taken > 0, 200))


func test_the_honest_tree_asks_for_a_navmesh_or_markers():
	expect_warning("there is nowhere to search")
	find_children("*", "NavigationRegion3D", false, false)[0].free()
	make_honest()
	add_child(stalker)
	await seconds(1)
	var marker := Marker3D.new()
	marker.position.z = 25
	marker.add_to_group("search_spot")
	add_child(marker)
	var beliefs: HuntBeliefs = stalker.get_node("Beliefs")
	beliefs.refresh_spots()
	assert_eq(beliefs.get_spots().map(func(spot): return spot.position), [marker.position])
