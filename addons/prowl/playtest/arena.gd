extends SubViewport
## A world of its own for one level, so that a seed plays the same whatever ran before it.

const ADDON_HUNTER := "res://addons/prowl/stalker/stalker.tscn"
const HONEST_TREE := "res://addons/prowl/trees/stalker_honest.bt.ron"
## Milliseconds that a level may take to bake itself on a thread.
const LONGEST_BAKE := 60_000

var level: Node
## Null in a level that has none.
var graph: Node
var random := RandomNumberGenerator.new()


func _init() -> void:
	own_world_3d = true
	size = Vector2i.ONE * 2
	render_target_update_mode = UPDATE_DISABLED


func start_from(run_seed: int) -> void:
	seed(run_seed)
	random.seed = run_seed
	NavigationServer3D.map_set_use_async_iterations(find_world_3d().navigation_map, false)


## Adds a level, and waits until it can be navigated. One that is [param unbaked] has a `bake`.
func open(new_level: Node, unbaked := false) -> void:
	level = new_level
	for region: NavigationRegion3D in all("NavigationRegion3D"):
		NavigationServer3D.region_set_use_async_iterations(region.get_rid(), false)
	add_child(level)
	graph = (all("RoomGraph") + all("RoomGraph2D")).pop_front()
	if unbaked:
		await level.call(&"bake")
	await frames(5)
	var deadline := Time.get_ticks_msec() + LONGEST_BAKE
	var is_baking := func(region: NavigationRegion3D) -> bool: return region.is_baking()
	while all("NavigationRegion3D").any(is_baking) and Time.get_ticks_msec() < deadline:
		await frames(5)


func frames(count: int) -> void:
	for _frame in count:
		await get_tree().physics_frame


func all(type: String) -> Array[Node]:
	var found := level.find_children("*", type, true, false)
	if level.is_class(type):
		found.push_front(level)
	return found


func pick(options: Array) -> Variant:
	return options[random.randi() % options.size()]
