extends EngineTest
## The soak's houses are whole, and its bots get about in them.

const Arena := preload("res://addons/prowl/playtest/arena.gd")
const Bot := preload("res://addons/prowl/playtest/bot.gd")
const House := preload("res://soak/house/house.gd")
const Hull := preload("res://addons/prowl/playtest/hull.gd")
const Survey := preload("res://addons/prowl/playtest/survey.gd")

var arena: Arena
var house: House
var survey: Survey


func build(house_seed: int):
	if arena:
		arena.free()
	arena = Arena.new()
	add_child(arena)
	arena.start_from(house_seed)
	house = House.new(house_seed)
	await arena.open(house, true)
	survey = Survey.new(arena, arena.graph)
	await frames(3)
	survey.find_places()


func test_every_room_has_a_place_to_stand():
	for house_seed in 12:
		await build(house_seed)
		for room in house.plan.rooms:
			assert_true("House/" + room.title in survey.areas, "%d: %s" % [house_seed, room.title])


func test_a_bot_visits_every_storey_and_keeps_out_of_the_walls():
	await build(7)
	var dummy := Bot.make()
	dummy.position = Vector3.ONE * 500
	arena.add_child(dummy)
	var bot := Bot.make()
	bot.style = Bot.Style.ROAMS
	bot.random.seed = 1
	bot.position = survey.areas.values()[0][0]
	bot.play_against([Hull.new(dummy)], survey)
	arena.add_child(bot)
	var storeys := {}
	var probe := PhysicsPointQueryParameters3D.new()
	probe.exclude = [bot.get_rid()]
	var walled := []
	for _look in 600:
		await frames(10)
		storeys[roundi(house.to_local(bot.position).y / house.plan.storey_height)] = true
		probe.position = bot.position + Vector3.UP * 1.2
		for hit in arena.find_world_3d().direct_space_state.intersect_point(probe):
			if Survey.is_fixed(hit.collider):
				walled.append(bot.position)
	assert_eq(storeys.size(), house.plan.storeys)
	assert_eq(walled, [])
