class_name Inventory
extends Node
## What the player carries. Pockets are small: see [constant LIMITS].

signal changed

enum Item { CARTRIDGE, DRESSING, STUDY_KEY, BOILER_KEY, FUSE, PARAFFIN, BOTTLE }

const NAMES: Dictionary[Item, String] = {
	Item.CARTRIDGE: "Cartridges",
	Item.DRESSING: "Dressing",
	Item.STUDY_KEY: "Study key",
	Item.BOILER_KEY: "Boiler room key",
	Item.FUSE: "Fuse",
	Item.PARAFFIN: "Paraffin",
	Item.BOTTLE: "Bottle",
}
## Of anything else there is room for one.
const LIMITS: Dictionary[Item, int] = {Item.CARTRIDGE: 21, Item.DRESSING: 3, Item.BOTTLE: 3}
## A locked Door opens for any node in its key_group.
const KEY_GROUPS: Dictionary[Item, StringName] = {
	Item.STUDY_KEY: &"has_study_key", Item.BOILER_KEY: &"has_boiler_key"
}

var _counts: Dictionary[Item, int] = {}


func count(item: Item) -> int:
	return _counts.get(item, 0)


func has(item: Item) -> bool:
	return count(item) > 0


func has_room_for(item: Item) -> bool:
	return count(item) < LIMITS.get(item, 1)


## Returns how many fitted.
func add(item: Item, amount := 1) -> int:
	var added := mini(amount, LIMITS.get(item, 1) - count(item))
	_set_count(item, count(item) + added)
	return added


## Returns how many there were to take.
func take(item: Item, amount := 1) -> int:
	var taken := mini(amount, count(item))
	_set_count(item, count(item) - taken)
	return taken


func save_state() -> Dictionary:
	return _counts.duplicate()


func load_state(state: Dictionary) -> Error:
	for item: Item in Item.values():
		_set_count(item, state.get(item, 0))
	return OK


func _set_count(item: Item, amount: int) -> void:
	_counts[item] = amount
	changed.emit()
	if item not in KEY_GROUPS:
		return
	if amount > 0:
		owner.add_to_group(KEY_GROUPS[item])
	else:
		owner.remove_from_group(KEY_GROUPS[item])
