class_name DoomedBot
extends RushBot
## Plays well until Mr. X is loose, then freezes where it stands.


func _play() -> void:
	if game.entrance.phase != Entrance.Phase.LOOSE:
		super()
