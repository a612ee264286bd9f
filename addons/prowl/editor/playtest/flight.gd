@tool
extends RefCounted
## Flies the 3D view's camera to where a place can be seen from.

const SECONDS := 0.5
## In metres.
const DISTANCE := 7.0
const CHEST := 1.0
const OFF_THE_WALL := 0.3
## Degrees above the horizon, from the most wanted. A ceiling leaves only the last.
const ELEVATIONS: Array[float] = [50.0, 28.0, 10.0]
const HEADINGS := 16


static func fly_to(place: Vector3) -> void:
	var camera := EditorInterface.get_editor_viewport_3d().get_camera_3d()
	var target := place + Vector3.UP * CHEST
	var eye := _viewpoint(camera, target)
	var view := Transform3D(Basis.looking_at(target - eye), eye)
	var flight := camera.create_tween().set_trans(Tween.TRANS_SINE)
	flight.tween_property(camera, ^"global_transform", view, SECONDS)


## The farthest point with a clear view. Of equals, it is that on the camera's side.
static func _viewpoint(camera: Camera3D, target: Vector3) -> Vector3:
	var space := camera.get_world_3d().direct_space_state
	var best := target + camera.global_basis.z * DISTANCE
	var longest := 1.0
	for elevation: float in ELEVATIONS if space else []:
		for step in HEADINGS:
			var heading := camera.global_rotation.y + TAU * step / HEADINGS
			var way := Basis.from_euler(Vector3(-deg_to_rad(elevation), heading, 0.0)).z
			var end := target + way * DISTANCE
			var hit := space.intersect_ray(PhysicsRayQueryParameters3D.create(target, end))
			var clear := target.distance_to(hit.get("position", end)) - OFF_THE_WALL
			if clear > longest * 1.1:
				longest = clear
				best = target + way * clear
	return best
