@abstract class_name Usable
extends Area3D
## Something that the player's [Hand] can work. Put it on the layer "Things to use".

## Has something to tell the player.
@warning_ignore("unused_signal")
signal remarked(text: String)

## What using it would do, in a few words.
@abstract func prompt(player: Player) -> String


## Called when the button goes down.
func use(_player: Player) -> void:
	pass


## Called on every physics frame while the button is down.
func hold(_player: Player, _delta: float) -> void:
	pass
