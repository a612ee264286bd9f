@tool
extends Node3D
## Stand-ins for the hunters, the bot and the nearby doors, which act out a recording.

const Shapes := preload("shapes.gd")
const CULPRIT := Color(0.9, 0.12, 0.1, 0.85)
const OTHER := Color(0.95, 0.55, 0.2, 0.85)
const BOT := Color(0.2, 0.5, 1.0, 0.85)
const SHUT := Color(0.9, 0.15, 0.1)
const OPEN := Color(0.2, 0.9, 0.35)
## Metres from the incident within which doors are shown.
const NEARBY := 15.0
## Metres between two moments that nobody could have walked.
const LEAP := 2.0

var hunters: Array[Node3D] = []

var _bot: Node3D
var _doors: Dictionary[int, MeshInstance3D] = {}


func cast(incident: Dictionary, layout: Dictionary) -> void:
	dismiss()
	var sizes: Array = layout["hunter_sizes"]
	for index: int in incident["replay"][0]["hunters"].size():
		var size: Vector2 = sizes[mini(index, sizes.size() - 1)]
		hunters.append(_add_figure(size, CULPRIT if index == incident["hunter"] else OTHER))
		var visor := Shapes.box(Vector3(size.x, 0.12, size.x))
		Shapes.add(hunters[-1], visor, Color.WHITE, Vector3(0, size.y - 0.3, -size.x * 0.7))
	_bot = _add_figure(Vector2(0.3, 1.75), BOT)
	for index in mini(layout["doors"].size(), incident["replay"][0]["doors"].size()):
		var jambs: PackedVector3Array = layout["doors"][index]
		if jambs[0].distance_to(incident["at"]) < NEARBY:
			var sill := Shapes.box(Vector3(0.2, 0.15, jambs[0].distance_to(jambs[1])))
			_doors[index] = Shapes.add(self, sill, SHUT, jambs[0].lerp(jambs[1], 0.5))
			_doors[index].basis = Basis.looking_at(jambs[1] - jambs[0])


func dismiss() -> void:
	Shapes.clear(self)
	hunters.clear()
	_doors.clear()


## Shows everyone that [param share] of the way from one moment to the next.
func pose(moment: Dictionary, next: Dictionary, share: float) -> void:
	_place(_bot, moment["bot"], next["bot"], share)
	for index in hunters.size():
		var from: Dictionary = moment["hunters"][index]
		var to: Dictionary = next["hunters"][index]
		_place(hunters[index], from["at"], to["at"], share)
		hunters[index].rotation.y = lerp_angle(from["heading"], to["heading"], share)
	for index in _doors:
		var look: StandardMaterial3D = _doors[index].material_override
		look.albedo_color = SHUT.lerp(OPEN, moment["doors"][index])


func _place(figure: Node3D, from: Vector3, to: Vector3, share: float) -> void:
	figure.visible = from.is_finite()
	if figure.visible:
		figure.position = from.lerp(to, share) if from.distance_to(to) < LEAP else from


## [param size] is a radius and a height.
func _add_figure(size: Vector2, colour: Color) -> Node3D:
	var figure := Node3D.new()
	var capsule := CapsuleMesh.new()
	capsule.radius = size.x
	capsule.height = size.y
	Shapes.add(figure, capsule, colour, Vector3.UP * size.y / 2.0)
	add_child(figure)
	return figure
