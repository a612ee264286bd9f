extends EngineTest
## Open ground, a player and something that attacks him.

const FloorPlan = preload("../travel/floor_plan.gd")
const Dummy = preload("../senses/dummy.gd")
const STALKER = preload("res://addons/prowl/stalker/stalker.tscn")
const HUNTERS := ["stalker", "stalker_honest", "horde"]

var level: FloorPlan
var player: Dummy
var npc: CharacterBody3D
var tree: BehaviourTree
var vitals: NpcVitals
## Whether the navmesh is baked for a slim body, and not with Godot's defaults.
var is_bake_fine := true


## Starts afresh, with these boxes on the ground and the player's feet at [param place].
func build(place: Vector3, boxes: Array[AABB] = []):
	if level:
		level.free()
	level = FloorPlan.new()
	add_child(level)
	level.ground(Vector3.ZERO, Vector2(40, 40))
	for box in boxes:
		level.block(box.get_center(), box.size)
	player = Dummy.new()
	player.position = place
	level.add_child(player)


## A box that stands on the origin.
func stand(width: float, height: float) -> AABB:
	return AABB(Vector3(-width / 2, 0, -width / 2), Vector3(width, height, width))


## Bakes, and adds a stalker's body that faces -Z and runs a ready-made tree, or else this root.
func let_loose(behaviour: String, place := Vector3(0, 0, 8)):
	level.marker(Vector3(15, 0, 15)).add_to_group("search_spot")
	level.bake(is_bake_fine)
	await level.synced()
	npc = STALKER.instantiate()
	npc.position = place
	tree = npc.get_node("BehaviourTree")
	vitals = npc.get_node("Vitals")
	tree.random_seed = 1
	if behaviour in HUNTERS:
		tree.behaviour = load("res://addons/prowl/trees/%s.bt.ron" % behaviour)
	else:
		var text := 'Tree(blackboard: {"target": Node}, root: %s)' % behaviour
		tree.behaviour = BehaviourTreeResource.from_text(text)
	if behaviour == "horde":
		npc.get_node("Sight").field_of_view = 360
	level.add_child(npc)
	if behaviour not in HUNTERS:
		tree.blackboard.set_value("target", player)


## Gives the NPC a clip of so many seconds for each name, of which "idle" loops and plays.
func add_clips(lengths: Dictionary) -> AnimationPlayer:
	var clips := AnimationPlayer.new()
	var library := AnimationLibrary.new()
	for title in lengths:
		var clip := Animation.new()
		clip.length = lengths[title]
		clip.loop_mode = Animation.LOOP_LINEAR if title == "idle" else Animation.LOOP_NONE
		library.add_animation(title, clip)
	clips.name = "Clips"
	clips.add_animation_library("", library)
	npc.add_child(clips)
	clips.play("idle")
	return clips


func is_struck() -> bool:
	return player.damage_taken > 0


## Metres between the two, seen from above.
func gap() -> float:
	return ((player.position - npc.position) * Vector3(1, 0, 1)).length()
