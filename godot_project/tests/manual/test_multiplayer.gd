extends EngineTest
## Runs the scripts and the table of docs/multiplayer.md on a server and a client, over loopback.

const Pages = preload("pages.gd")
const Dummy = preload("../senses/dummy.gd")
const Figures = preload("../rig/figures.gd")
const PAGE = "docs/multiplayer.md"
const LOOPBACK = "127.0.0.1"
const MODES = {
	"Always": SceneReplicationConfig.REPLICATION_MODE_ALWAYS,
	"On Change": SceneReplicationConfig.REPLICATION_MODE_ON_CHANGE,
}

var scripts := Pages.blocks(PAGE, "gdscript").map(Pages.compile)
## Each has a `world`, a `door` and its `players`.
var server: Dictionary
var client: Dictionary
var _port := 0


func before_each():
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip(LOOPBACK)
	assert_eq(peer.create_server(0), OK)
	_port = peer.host.get_local_port()
	server = build_level(peer)


func after_each():
	for side in [client, server]:
		if side:
			var path: NodePath = side.world.get_path()
			var api: MultiplayerAPI = side.world.multiplayer
			side.world.free()
			api.multiplayer_peer.close()
			get_tree().set_multiplayer(null, path)


## Two rooms 8 m square, with a door between them at the origin.
func build_level(peer: MultiplayerPeer) -> Dictionary:
	var world := SubViewport.new()
	world.own_world_3d = true
	add_child(world, true)
	get_tree().set_multiplayer(SceneMultiplayer.new(), world.get_path())
	world.multiplayer.multiplayer_peer = peer
	var ground := StaticBody3D.new()
	ground.add_child(CollisionShape3D.new())
	ground.get_child(0).shape = WorldBoundaryShape3D.new()
	var region := NavigationRegion3D.new()
	var mesh := NavigationMesh.new()
	mesh.cell_size = 0.1
	mesh.cell_height = 0.1
	mesh.vertices = [Vector3(-4, 0, -8), Vector3(4, 0, -8), Vector3(4, 0, 8), Vector3(-4, 0, 8)]
	mesh.add_polygon([0, 1, 2, 3])
	region.navigation_mesh = mesh
	var players := Node.new()
	for node in [ground, region, players, RoomGraph.new()]:
		world.add_child(node)
	for z in [-4, 4]:
		var room := Room3D.new()
		room.size = Vector3(8, 3, 8)
		room.position.z = z
		world.add_child(room)
	var door: Door = load("res://addons/prowl/doors/hinged_door.tscn").instantiate()
	door.set_script(scripts[1])
	door.players = players
	synchronise(door, "a door")
	world.add_child(door)
	return {world = world, door = door, players = players}


func synchronise(node: Node, row: String):
	var config := SceneReplicationConfig.new()
	for cells: String in Pages.find("(?m)^\\| %s \\| `(.*) \\|$" % row, Pages.read(PAGE)):
		var property := NodePath(".:" + cells.get_slice("`", 0))
		config.add_property(property)
		config.property_set_replication_mode(property, MODES[cells.get_slice("| ", 1)])
	var synchronizer := MultiplayerSynchronizer.new()
	synchronizer.replication_config = config
	node.add_child(synchronizer, true)


## Connects the client, and returns the server's copy of its player.
func join(place: Vector3) -> Dummy:
	var peer := ENetMultiplayerPeer.new()
	assert_eq(peer.create_client(LOOPBACK, _port), OK)
	client = build_level(peer)
	assert_true(await until(func(): return server.world.multiplayer.get_peers().size() == 1, 120))
	for side in [client, server]:
		var player := Dummy.new()
		player.name = str(peer.get_unique_id())
		player.position = place
		side.players.add_child(player)
	return server.players.get_child(0)


func add_stalker(side: Dictionary) -> Stalker3D:
	var stalker: Stalker3D = load("res://game/mr_x/mr_x.tscn").instantiate()
	stalker.get_node("Director").free()
	stalker.set_script(scripts[0])
	stalker.animator = Figures.first(stalker, "CharacterAnimator")
	stalker.bend = Figures.first(stalker, "DoorBendModifier3D")
	stalker.position = Vector3(2, 0, 5)
	synchronise(stalker, "an NPC")
	side.world.add_child(stalker)
	return stalker


func assert_leaves_agree(openness: float):
	var is_there := func(side): return side.door.get_openness() == openness
	assert_true(await until(func(): return [server, client].all(is_there)))
	assert_eq(client.door.get_node("Leaf").transform, server.door.get_node("Leaf").transform)


func test_the_client_shows_a_hunt_that_only_the_server_runs():
	var player := await join(Vector3(-2, 0, -5))
	var copy := add_stalker(client)
	var stalker := add_stalker(server)
	HearingSensor3D.make_noise(player, 40)
	assert_true(await until(func(): return copy.position.z < 0.1, 60), "he reaches the door")
	assert_near(client.door.get_openness(), 1, 0.01)
	assert_true(Figures.top(await Figures.skin(copy)) < client.door.height, "he ducks")
	assert_eq(copy.animator.get_animation(), stalker.animator.get_animation())
	assert_true(await until(func(): return player.damage_taken > 0, 60), "he strikes")
	assert_eq(copy.animator.get_animation(), "attack")
	assert_eq(copy.bend.get_bend(), 0)
	assert_eq(copy.get_node("BehaviourTree").get_running_nodes(), [])
	stalker.suspend()
	await seconds(1)
	assert_near(copy.position, stalker.position, 0.001)
	assert_near(copy.rotation, stalker.rotation, 0.001)
	assert_eq(copy.animator.get_animation(), "idle")


func test_a_client_works_a_door_from_either_side():
	var player := await join(Vector3(0, 0, 2))
	var events := []
	client.door.opened.connect(func(): events.append(client.door.open_direction))
	client.door.closed.connect(events.append.bind("closed"))
	for z in [2, -2]:
		player.position.z = z
		client.door.use.rpc_id(1)
		await assert_leaves_agree(1)
		client.door.use.rpc_id(1)
		await assert_leaves_agree(0)
	assert_eq(events, [-1, "closed", 1, "closed"])


func test_the_server_refuses_a_far_player_and_a_locked_door():
	var player := await join(Vector3(0, 0, 6))
	client.door.use.rpc_id(1)
	await seconds(1)
	assert_false(server.door.is_open())
	player.position.z = 2
	server.door.locked = true
	client.door.use.rpc_id(1)
	await server.door.rattled
	assert_true(await until(func(): return client.door.locked))
	assert_false(client.door.is_open())


func test_a_late_client_finds_a_door_open_until_the_server_shuts_it():
	server.door.close_after = 0
	server.door.open_direction = 1
	await seconds(1)
	await join(Vector3(0, 0, 6))
	await assert_leaves_agree(1)
	await seconds(5)
	assert_true(client.door.is_open())
	expect_error("must be -1, 0 or 1")
	server.door.open_direction = 2
	server.door.locked = true
	await assert_leaves_agree(0)
