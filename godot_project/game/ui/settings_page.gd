extends VBoxContainer
## Edits [Settings]. Each change takes effect at once, and is stored when the page is left.

signal changed
signal closed

var _unsaved := false


func _ready() -> void:
	%Volume.value = Settings.volume
	%Music.value = Settings.music_volume
	%Sensitivity.value = Settings.sensitivity
	%Brightness.value = Settings.brightness
	%Quality.selected = Settings.quality
	%Hunt.selected = int(Settings.classic_hunt)
	for slider: Slider in [%Volume, %Music, %Sensitivity, %Brightness]:
		slider.value_changed.connect(_on_edited.unbind(1))
	for choice: OptionButton in [%Quality, %Hunt]:
		choice.item_selected.connect(_on_edited.unbind(1))
	%Back.pressed.connect(closed.emit)
	hidden.connect(_store)
	tree_exiting.connect(_store)


func _on_edited() -> void:
	Settings.volume = %Volume.value
	Settings.music_volume = %Music.value
	Settings.sensitivity = %Sensitivity.value
	Settings.brightness = %Brightness.value
	Settings.quality = %Quality.selected
	Settings.classic_hunt = %Hunt.selected == 1
	Settings.apply(get_viewport())
	_unsaved = true
	changed.emit()


func _store() -> void:
	if _unsaved and Settings.write() != OK:
		push_warning("Could not write %s: the settings last until you quit." % Settings.PATH)
	_unsaved = false
