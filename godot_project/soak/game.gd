extends "res://addons/prowl/playtest/game.gd"
## One seed of the soak. It chooses the level, and one seed in three has several hunters.

const Building := preload("building.gd")
const House := preload("house/house.gd")
const Unmarking := preload("unmarking.gd")
const SAMPLE_LEVEL := "res://game/level/harrow_house.tscn"
const SAMPLE_HUNTER := "res://game/mr_x/mr_x.tscn"
const CLASSIC_TREE := "res://addons/prowl/trees/stalker.bt.ron"
const FEWEST_ROOMS := 5
const MOST_ROOMS := 200
## How many hunters a seed with several may have. Each costs as much as a seed.
const CROWDS: Array[int] = [2, 2, 3, 3, 4, 5, 8]

## How well the level was baked, if the task has it [code]unmarked[/code].
var _baking := {}


func _open_level() -> String:
	if task["seed"] % 4 == 0 and not task["unmarked"]:
		task["scene"] = SAMPLE_LEVEL
		return await super()
	var title := await _generate(task["seed"])
	if task["unmarked"]:
		_baking = await Unmarking.new(self).rebake()
	return title


func _generate(run_seed: int) -> String:
	if run_seed % 8 == 1:
		var growth := pow(random.randf(), 2.0)
		var rooms := roundi(FEWEST_ROOMS * pow(float(MOST_ROOMS) / FEWEST_ROOMS, growth))
		await open(Building.new(run_seed, rooms, true), true)
		return "a building of %d rooms" % rooms
	var house := House.new(run_seed)
	await open(house, true)
	return house.describe()


func _count_hunters() -> int:
	return pick(CROWDS) if task["seed"] % 3 == 0 else 1


func _hunter_scene() -> String:
	var fits := level is not House or (level as House).is_lofty()
	return SAMPLE_HUNTER if fits and _hunters.size() < 2 and not task["hunter"] else super()


func _prepare_tree(tree: BehaviourTree) -> void:
	super(tree)
	if task["hunter"] in ["", SAMPLE_HUNTER, ADDON_HUNTER]:
		tree.behaviour = load(pick([HONEST_TREE, CLASSIC_TREE]))


func _findings() -> Dictionary:
	return super().merged({"baking": _baking})
