class_name HordeTrails
extends MeshInstance3D
## Draws where the crowd's first hundred members have been, in the colour of what they were doing.

const MEMBERS := 100
const POINTS := 30
const INTERVAL := 0.15
const WIDTH := 0.14
const COLOURS: Dictionary[String, Color] = {
	"Wander": Color("6fd08c"),
	"Besiege": Color("e8c547"),
	"Pursue": Color("ff6a4d"),
	"Flee": Color("5db8ff")
}

@export var crowd: NpcCrowd3D

var _trails: Dictionary[int, Trail] = {}
## Members are numbered in order of spawning. This is the last that has been given a trail.
var _newest := 0
var _waited := 0.0


class Trail:
	var points := PackedVector3Array()
	var colours := PackedColorArray()


func _physics_process(delta: float) -> void:
	_waited += delta
	if _waited >= INTERVAL:
		_waited = 0.0
		_extend()
		_draw()


func get_trail_count() -> int:
	return _trails.size()


func _extend() -> void:
	for member: int in _trails.keys():
		if not crowd.is_alive(member):
			_trails.erase(member)
	var wanted := mini(MEMBERS, crowd.get_member_count())
	while _trails.size() < wanted:
		_newest += 1
		if crowd.is_alive(_newest):
			_trails[_newest] = Trail.new()
	for member in _trails:
		var trail := _trails[member]
		var running := crowd.get_running_nodes(member)
		trail.points.append(crowd.get_member_position(member) + Vector3.UP * 0.08)
		trail.colours.append(COLOURS.get(running[1] if running.size() > 1 else "", Color.GRAY))
		if trail.points.size() > POINTS:
			trail.points.remove_at(0)
			trail.colours.remove_at(0)


## One strip for all, joined by triangles that have no area.
func _draw() -> void:
	var vertices := PackedVector3Array()
	var colours := PackedColorArray()
	for trail: Trail in _trails.values():
		var last := trail.points.size() - 1
		for index in last + 1:
			var along := trail.points[mini(index + 1, last)] - trail.points[maxi(index - 1, 0)]
			var side := along.cross(Vector3.UP).normalized() * WIDTH / 2
			var colour := Color(trail.colours[index], float(index + POINTS - last) / POINTS)
			for _copy in 2 if index == 0 else 1:
				vertices.append(trail.points[index] - side)
				colours.append(colour)
			for _copy in 2 if index == last else 1:
				vertices.append(trail.points[index] + side)
				colours.append(colour)
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = vertices
	arrays[Mesh.ARRAY_COLOR] = colours
	var ribbons := ArrayMesh.new()
	if vertices.size() >= 3:
		ribbons.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLE_STRIP, arrays)
	mesh = ribbons
