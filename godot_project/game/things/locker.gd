class_name Locker
extends Usable
## Lets the player's hand work a HidingPlace3D, which does the rest.

@onready var place: HidingPlace3D = $Place


func prompt(_player: Player) -> String:
	return "Step out" if place.get_occupant() else "Hide"


func use(player: Player) -> void:
	if place.get_occupant():
		place.leave()
	else:
		place.enter(player)


func _on_entered(player: Player) -> void:
	player.squeeze_into(self)


func _on_left(player: Player) -> void:
	player.squeeze_into(null)
