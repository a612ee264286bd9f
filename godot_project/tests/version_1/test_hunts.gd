extends EngineTest
## What version 1 saved of the ready-made trees opens whole, though they have been edited since.

const SavedHunt = preload("saved_hunt.gd")

var expected := ConfigFile.new()


func before_each():
	expected.load(SavedHunt.FOLDER + "expected.cfg")


func new_level(tree_name: String) -> SavedHunt:
	var level := SavedHunt.new()
	add_child(level)
	await level.set_up(tree_name)
	return level


func assert_goes_on(tree_name: String, moment: String):
	var level := await new_level(tree_name)
	var path := SavedHunt.file_of(tree_name, moment)
	var file := path.get_file()
	level.place_player(moment)
	assert_eq(level.stalker.load_state(FileAccess.get_file_as_bytes(path)), OK, file)
	var running := level.tree().get_running_nodes
	var before: PackedStringArray = expected.get_value(file, "running")
	# This node has been put round a running one since, so it runs too.
	if "Close in" in before:
		before.insert(before.find("Close in"), "Menace")
	assert_eq(running.call(), before, file)
	var frames_to_blow := 0
	while level.player.damage_taken == 0 and frames_to_blow < 3600:
		await frames(1)
		frames_to_blow += 1
		if frames_to_blow == 2:
			assert_true(SavedHunt.MOMENTS[moment] in running.call(), file)
	assert_eq(level.player.damage_taken, 25.0, file)
	if moment == "swing":
		assert_near(frames_to_blow, expected.get_value(file, "frames_to_blow"), 1, file)
	level.free()


func test_the_classic_stalker_goes_on():
	for moment in SavedHunt.MOMENTS:
		await assert_goes_on("stalker", moment)


func test_the_honest_stalker_goes_on():
	for moment in SavedHunt.MOMENTS:
		await assert_goes_on("stalker_honest", moment)


func test_a_users_tree_with_them_as_subtrees_goes_on():
	for tree_name in SavedHunt.OWN:
		for moment in SavedHunt.MOMENTS:
			await assert_goes_on(tree_name, moment)


func test_a_horde_goes_on():
	var level := await new_level("stalker")
	level.stalker.free()
	level.place_player("swing")
	var saved := FileAccess.get_file_as_bytes(SavedHunt.FOLDER + "horde.state")
	assert_eq(level.crowd.load_state(saved), OK)
	assert_eq(level.crowds_nodes(), expected.get_value("horde.state", "running"))
	assert_eq(level.crowd.get_positions(), expected.get_value("horde.state", "positions"))
	assert_true(await until(func(): return level.player.damage_taken > 0, 2))
