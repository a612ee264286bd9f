extends EngineTest
## A level of tiles, and bodies to put in it.

const Tiles := preload("res://soak/tiles/tile_map.gd")
const METRE := 32.0
const TREES := "res://addons/prowl/trees/"

var tiles: Tiles
var player: Victim


class Victim:
	extends CharacterBody2D

	var damage := 0.0

	func take_damage(amount: float) -> void:
		damage += amount


func lay(rows: Array, is_isometric := false):
	tiles = Tiles.new(rows, is_isometric)
	add_child(tiles)
	await tiles.settle()


## Floor inside four walls.
func lay_hall(width := 24, height := 12, is_isometric := false):
	var rows := ["#".repeat(width + 2)]
	for _row in height:
		rows.append("#%s#" % ".".repeat(width))
	await lay(rows + [rows[0]], is_isometric)


func make_solid(body: CharacterBody2D, cell: Vector2) -> CharacterBody2D:
	var collider := CollisionShape2D.new()
	collider.shape = CircleShape2D.new()
	collider.shape.radius = 11
	body.add_child(collider)
	body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	body.position = tiles.at(cell)
	return body


func add_player(cell: Vector2) -> Victim:
	player = make_solid(Victim.new(), cell)
	player.name = "Player"
	player.add_to_group(&"player")
	add_child(player)
	return player


func add_marker(title: String, cell: Vector2, parent: Node = self) -> Marker2D:
	var marker := Marker2D.new()
	marker.name = title
	marker.position = tiles.at(cell)
	parent.add_child(marker)
	return marker


## [param text] is what its file has inside "Tree( )".
func add_npc(cell: Vector2, text: String, parts := []) -> CharacterBody2D:
	var body := make_solid(CharacterBody2D.new(), cell)
	var tree := BehaviourTree.new()
	tree.name = "BehaviourTree"
	tree.random_seed = 1
	tree.behaviour = BehaviourTreeResource.from_text("Tree(%s)" % text)
	for part in parts + [tree]:
		body.add_child(part)
	add_child(body)
	return body


func key_of(body: Node, key: StringName):
	return body.get_node("BehaviourTree").blackboard.get_value(key)


## Gives whether its tree succeeded, or null if it is still running.
func result_of(body: Node, limit := 20.0):
	var results := []
	body.get_node("BehaviourTree").finished.connect(results.append)
	await until(func(): return not results.is_empty(), limit)
	body.get_node("BehaviourTree").active = false
	return results.pop_front()


func metres_between(one: Node2D, other: Node2D) -> float:
	return one.global_position.distance_to(other.global_position) / METRE
