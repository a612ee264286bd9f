class_name Objectives
extends RefCounted
## What the player is to do next. It follows from the state of things, so it is right in any order
## of play and after a load.

const SEARCHES: Dictionary[Inventory.Item, String] = {
	Inventory.Item.STUDY_KEY: "Find the study key in the laundry, past the waiting room",
	Inventory.Item.BOILER_KEY: "Find the boiler room key in the study, past the archive upstairs",
	Inventory.Item.FUSE: "Find a fuse in the operating theatre, upstairs",
	Inventory.Item.PARAFFIN: "Find paraffin in the chapel",
}


static func next_in(game: Game) -> String:
	if not game.front_door.locked:
		return "Escape by the front door"
	if game.lock_in.is_active:
		if game.player.locker:
			return "Keep still until he has gone"
		return "You are sealed in, and he is coming. Hide in the locker"
	var winch := game.way_out.next_winch()
	if winch:
		return _at_winch(game, winch)
	var wanted: Array[Inventory.Item] = [Inventory.Item.STUDY_KEY, Inventory.Item.BOILER_KEY]
	if game.generator.examined:
		wanted.append_array(game.generator.missing)
	for item in wanted:
		if not game.player.inventory.has(item):
			return SEARCHES[item]
	return "Start the generator in the boiler room, off the ground floor corridor"


static func _at_winch(game: Game, winch: Winch) -> String:
	var room := game.rooms.get_room_at(winch.global_position).name.capitalize().to_lower()
	if not winch.is_running:
		var winches := game.way_out.winches
		var storey := "upstairs" if winch.global_position.y > 3.0 else "downstairs"
		var details := [room, storey, winches.find(winch) + 1, winches.size()]
		return "Start the winch in the %s, %s (%d of %d)" % details
	var advice := "Crouch in the dark with your torch off, and wind it in one go"
	if winch.light_switch == null:
		advice = "Throw a bottle into another room, and wind it while he is gone"
		if winch.is_running_up():
			advice = "Hide while its motor runs up, and have a bottle ready"
		if not game.player.inventory.has(Inventory.Item.BOTTLE):
			advice += "\nThere are more bottles in the kitchen"
	elif winch.light_switch.is_on:
		advice = "Put out the lights, at the switch across the room"
	var verb := "is coming to guard" if winch.is_running_up() else "guards"
	return "He %s the winch in the %s\n%s" % [verb, room, advice]
