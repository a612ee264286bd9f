extends Node
## The lamps flicker on their batteries until the generator runs. This changes their colour,
## because RoomLights3D fades their energy. It also gives each a cord, and makes it a clue when out.

const CORD := preload("res://game/things/cord.tscn")
const ON_BATTERY := 0.72
const ON_MAINS := 1.05
## One lamp in so many flickers.
const FAULTY_EVERY := 4

@export var generator: Generator

var _colours: Dictionary[Light3D, Color] = {}
var _faulty: Array[Light3D] = []
var _flicker := FastNoiseLite.new()
var _supply := ON_BATTERY
var _seconds := 0.0


func _ready() -> void:
	for lamp: Light3D in get_tree().get_nodes_in_group(&"lamp").filter(owner.is_ancestor_of):
		_colours[lamp] = lamp.light_color
		_dim(lamp, _supply)
		if _colours.size() % FAULTY_EVERY == 0:
			_faulty.append(lamp)
		if lamp.get_parent().name != &"StreetLamp":
			lamp.add_sibling(CORD.instantiate())
			var clue := NpcClue3D.new()
			clue.name = "Clue"
			clue.gets_put_right = true
			lamp.add_child(clue)


func _process(delta: float) -> void:
	_seconds += delta
	var is_on_mains := generator.is_done()
	var before := _supply
	_supply = move_toward(_supply, ON_MAINS if is_on_mains else ON_BATTERY, delta / 8.0)
	if _supply != before:
		for lamp in _colours:
			_dim(lamp, _supply)
	if is_on_mains:
		return
	for index in _faulty.size():
		var fault := maxf(_flicker.get_noise_2d(_seconds * 90.0, index * 500.0), 0.0)
		_dim(_faulty[index], _supply - 0.6 * fault)


func _dim(lamp: Light3D, strength: float) -> void:
	lamp.light_color = Color(_colours[lamp] * strength, 1.0)
