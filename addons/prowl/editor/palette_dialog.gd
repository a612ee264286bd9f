@tool
extends ConfirmationDialog
## The palette as a dialog, for adding, wrapping and changing nodes from the keyboard.

const ProwlCatalogue := preload("catalogue.gd")
const ProwlPalette := preload("palette.gd")
const Widgets := preload("widgets.gd")

var _palette: ProwlPalette
var _then: Callable


func _init(catalogue: ProwlCatalogue) -> void:
	_palette = ProwlPalette.new(catalogue, 84.0)
	_palette.picked.connect(_on_picked)
	add_child(_palette)
	dialog_hide_on_ok = false
	confirmed.connect(_palette.pick)


## Calls [param then] with the entry that is picked, if one is.
func ask(heading: String, categories: PackedStringArray, then: Callable) -> void:
	title = heading
	_then = then
	_palette.categories = categories
	_palette.search.text = ""
	popup_centered_clamped(Vector2(420.0, 520.0) * Widgets.scaled(1.0))
	_palette.refresh()
	_palette.search.grab_focus()


func _on_picked(entry: Dictionary) -> void:
	hide()
	_then.call(entry)
