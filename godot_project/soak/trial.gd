extends "arena.gd"
## How long one hunter takes to see a player who hides, silent and still. The seed fixes the
## building and both their places, so that each hunter gets the same task.

const Bot := preload("bot.gd")
const HUNTERS: Dictionary[String, String] = {
	"honest": HONEST_TREE, "random": "random_hunter.bt.ron"
}
## In seconds. A hunter who needs longer will never find him, which is an error.
const LONGEST_SEARCH := 4.0 * 3600.0


func time_to_find(trial_seed: int, hunter_name: String) -> float:
	start_from(trial_seed)
	await open(Building.new(trial_seed, random.randi_range(20, 50), false))
	var places := survey()
	var rooms := places.keys()
	var player := Bot.new()
	player.position = pick(places[rooms.pop_at(random.randi() % rooms.size())])
	add_child(player)

	var hunter: CharacterBody3D = (load(ADDON_HUNTER) as PackedScene).instantiate()
	var tree: BehaviourTree = hunter.get_node("BehaviourTree")
	var path := HUNTERS[hunter_name]
	var folder := (get_script() as Script).resource_path.get_base_dir()
	tree.behaviour = load(path if path.is_absolute_path() else folder.path_join(path))
	hunter.position = pick(places[pick(rooms)])
	add_child(hunter)

	var started := Engine.get_physics_frames()
	var clock := Timer.new()
	clock.process_callback = Timer.TIMER_PROCESS_PHYSICS
	add_child(clock)
	clock.start(LONGEST_SEARCH)
	var sight: SightSensor3D = hunter.get_node("Sight")
	sight.target_seen.connect(clock.timeout.emit.unbind(1), CONNECT_DEFERRED)
	await clock.timeout
	var seconds := float(Engine.get_physics_frames() - started) / Engine.physics_ticks_per_second
	if seconds >= LONGEST_SEARCH - 1.0:
		push_error("The %s hunter never found the player." % hunter_name)
	await get_tree().process_frame
	return seconds
