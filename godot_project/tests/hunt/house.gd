extends EngineTest
## The sample's level, with Mr. X and a player who stands still.

const LEVEL = preload("res://game/level/harrow_house.tscn")
const MR_X = preload("res://game/mr_x/mr_x.tscn")
const CLASSIC = preload("res://addons/prowl/trees/stalker.bt.ron")
const HONEST = preload("res://addons/prowl/trees/stalker_honest.bt.ron")
const Dummy = preload("../senses/dummy.gd")
const BRANCHES = ["Stunned", "Retreat", "Attack", "Search", "Idle"]

var level: Node3D
var graph: RoomGraph
var player: Dummy
var mr_x: Stalker3D
var tree: BehaviourTree
var sight: SightSensor3D
var vitals: NpcVitals
## The names of the doors that he has crossed, in order.
var crossed := []


func before_each():
	build_level()


func build_level():
	level = LEVEL.instantiate()
	add_child(level)
	graph = level.get_node("%RoomGraph")
	crossed = []
	for door in graph.get_doors():
		door.crossed.connect(func(_by): crossed.append(String(door.name)))


## Places them both. He has no director, faces [param facing] and runs [param behaviour].
func start(his_place: Vector3, facing: Vector3, players_place: Vector3, behaviour = CLASSIC):
	await frames(30)
	player = Dummy.new()
	player.name = "Player"
	player.collision_layer = 4
	player.position = players_place
	level.add_child(player)
	mr_x = MR_X.instantiate()
	mr_x.transform = Transform3D(Basis.looking_at(facing), his_place)
	tree = mr_x.get_node("BehaviourTree")
	sight = mr_x.get_node("Sight")
	vitals = mr_x.get_node("Vitals")
	tree.behaviour = behaviour
	mr_x.get_node("Director").free()
	level.add_child(mr_x)


func add_director() -> HuntDirector:
	var director := HuntDirector.new()
	director.name = "Director"
	mr_x.add_child(director)
	return director


func part(unique_name: String) -> Node3D:
	return level.get_node("%" + unique_name)


func spot(room: String) -> Vector3:
	return part(room).get_node("Spot").global_position


func his_room() -> String:
	var room := graph.get_room_at(mr_x.global_position)
	return String(room.name) if room else "outside"


func is_running(node_name: String) -> bool:
	return node_name in tree.get_running_nodes()


func branch() -> String:
	for running in tree.get_running_nodes():
		if running in BRANCHES:
			return running
	return ""


func until_branch(wanted: String, timeout: float) -> bool:
	var came := await until(func(): return branch() == wanted, timeout)
	return assert_true(came, "%s; running %s" % [wanted, tree.get_running_nodes()])


func until_room(wanted: String, timeout: float) -> bool:
	var came := await until(func(): return his_room() == wanted, timeout)
	return assert_true(came, "%s; he is at %s after %s" % [wanted, mr_x.position, crossed])


## Leaves one retreat point, at [param place], and orders him there.
func retreat_to(place: Vector3):
	for point in get_tree().get_nodes_in_group("retreat_point"):
		point.global_position = place
	tree.blackboard.set_value("retreat", true)


## Metres between him and the plane of [param door].
func depth_in(door: Door) -> float:
	return absf(door.to_local(mr_x.global_position).z)


func is_in_doorway(door: Door) -> bool:
	return depth_in(door) < 0.2 and mr_x.position.distance_to(door.global_position) < 1.0


func assert_shut_out():
	var door: Door = part("OfficeDoor")
	var events := []
	door.closed.connect(func(): events.append("shut"))
	door.banged.connect(func(): events.append("bang"))
	assert_true(await until(func(): return events.size() == 4, 40), str(tree.get_running_nodes()))
	assert_eq(events, ["shut", "bang", "bang", "bang"])
	var place := mr_x.position
	assert_near(place, door.get_entry_point(place), 0.4)
	await seconds(4.8)
	assert_near(mr_x.position, place, 0.01, "he waits")
	assert_true(await until(func(): return his_room() != "Hall", 25), "he leaves")
	assert_eq(branch(), "Search")
	assert_eq(events.size(), 4)
	assert_false("OfficeDoor" in crossed)
	assert_eq(player.damage_taken, 0.0)


func prop_open(door: Door):
	door.close_after = 0
	door.open(player)


func chase_into_safe_room(behaviour):
	await start(Vector3(22, 0, 18.5), Vector3.LEFT, Vector3(15, 0, 18.5), behaviour)
	prop_open(part("OfficeDoor"))
	await until_branch("Attack", 2)
	while player.position.x > 11.2:
		player.position.x -= 5.0 / 60
		HearingSensor3D.make_noise(player, 10)
		await frames(1)
