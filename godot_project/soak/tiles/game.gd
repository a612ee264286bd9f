extends "../game.gd"
## One seed of the 2D soak. Even seeds are isometric.

const Dungeon := preload("dungeon.gd")
const FlatHull := preload("hull.gd")
const FlatSurvey := preload("survey.gd")
const FLAT_HUNTER := "res://addons/prowl/stalker/stalker_2d.tscn"


func _open_level() -> String:
	NavigationServer2D.map_set_use_async_iterations(find_world_2d().navigation_map, false)
	var dungeon := Dungeon.new(task["seed"], task["seed"] % 2 == 0)
	await open(dungeon, true)
	return dungeon.describe()


func _new_survey() -> ProwlSurvey:
	return FlatSurvey.new(self, graph)


func _new_hull(body: Node) -> ProwlHull:
	return FlatHull.new(body)


func _hunter_scene() -> String:
	return FLAT_HUNTER
