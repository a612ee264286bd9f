extends Usable
## A scrap of paper that teaches the player how the hunter works.

@export_multiline var text := ""


func prompt(_player: Player) -> String:
	return "Read the note"


func use(_player: Player) -> void:
	remarked.emit("“%s”" % text)
