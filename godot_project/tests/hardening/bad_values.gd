extends Node
## What a script might pass by mistake, by the type of a parameter or a property.

const NOWHERE := "user://no such folder/ü %s\n"
## The Variant parameters that take any value.
const TAKE_ANYTHING := ["value", "default"]
const EXTREMES := [0.0, 1e-30, 1e9]

var stray := Node3D.new()
var freed = Node3D.new()


func _init():
	freed.free()


func _exit_tree():
	stray.free()


## Values that must give an error.
func refused_arguments(parameter: Dictionary) -> Array:
	if parameter.type == TYPE_NIL:
		var values := [freed, Color.RED, NAN, Vector3(NAN, 0, 0), RefCounted.new()]
		return [] if parameter.name in TAKE_ANYTHING else values
	var wrong_types := [Plane(), freed] if parameter.type == TYPE_OBJECT else [Plane(), null]
	return wrong_types + refused_values(parameter)


func refused_values(property: Dictionary) -> Array:
	var is_limited: bool = property.hint in [PROPERTY_HINT_RANGE, PROPERTY_HINT_ENUM]
	var refused := {
		TYPE_FLOAT: [NAN, INF, -INF, -1e30],
		TYPE_INT: [-1, 1 << 40] if is_limited else [],
		TYPE_VECTOR3: [Vector3(0, NAN, 0), Vector3.INF, Vector3.ONE * -1e30],
		TYPE_AABB: [AABB(Vector3.INF, Vector3.ONE)],
		TYPE_PACKED_VECTOR3_ARRAY: [PackedVector3Array([Vector3(NAN, 0, 0)])],
		TYPE_OBJECT: [freed, RefCounted.new()],
	}
	return refused.get(property.type, [])


## Values that a method may take or refuse, as long as it does no harm.
func odd_arguments(type: int) -> Array:
	var odd := {
		TYPE_NIL: [null, freed, stray, self, "", -1, 1e30, Vector3.ONE * 1e9, [freed]],
		TYPE_OBJECT: [null, stray, self],
		TYPE_BOOL: [true, false],
		TYPE_INT: [-1, 0, (1 << 32) - 1, 1 << 40, 1 << 63],
		TYPE_FLOAT: [-1.0, 1e30] + EXTREMES,
		TYPE_STRING: ["", NOWHERE],
		TYPE_STRING_NAME: [&"", NOWHERE],
		TYPE_NODE_PATH: [^"", ^".", ^"/root/Nothing", ^":x"],
		TYPE_VECTOR2: [Vector2(NAN, INF)],
		TYPE_VECTOR3: [Vector3.ONE * -1e9],
		TYPE_ARRAY: [[], [null], [freed], [stray], [NAN]],
		TYPE_DICTIONARY: [{1: freed}, {NAN: stray, "key": "..:", "": ":"}],
		TYPE_PACKED_BYTE_ARRAY: [PackedByteArray([255, 255, 255, 255, 1, 0, 9, 9, 9, 9, 9])],
		TYPE_PACKED_INT32_ARRAY: [PackedInt32Array([-1, 0, 1 << 30])],
		TYPE_PACKED_STRING_ARRAY: [PackedStringArray([""])],
		TYPE_PACKED_VECTOR2_ARRAY: [PackedVector2Array([Vector2(NAN, INF), -Vector2.ONE])],
	}
	return odd.get(type, [])
