extends Usable
## The visitors' book in the safe room. Signing it saves the game.

signal signed


func prompt(_player: Player) -> String:
	return "Sign the ledger (save)"


func use(_player: Player) -> void:
	$Sound.play()
	signed.emit()
