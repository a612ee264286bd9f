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
var _flicker := FastNoiseLite.new()
var _supply := ON_BATTERY
var _seconds := 0.0


func _ready() -> void:
	for lamp: Light3D in get_tree().get_nodes_in_group(&"lamp").filter(owner.is_ancestor_of):
		_colours[lamp] = lamp.light_color
		if lamp.get_parent().name != &"StreetLamp":
			lamp.add_sibling(CORD.instantiate())
			var clue := NpcClue3D.new()
			clue.name = "Clue"
			clue.gets_put_right = true
			lamp.add_child(clue)


func _process(delta: float) -> void:
	_seconds += delta
	_supply = move_toward(_supply, ON_MAINS if generator.is_done() else ON_BATTERY, delta / 8.0)
	var index := 0
	for lamp in _colours:
		index += 1
		var strength := _supply
		if index % FAULTY_EVERY == 0 and not generator.is_done():
			strength -= 0.6 * maxf(_flicker.get_noise_2d(_seconds * 90.0, index * 500.0), 0.0)
		lamp.light_color = Color(_colours[lamp] * strength, 1.0)
