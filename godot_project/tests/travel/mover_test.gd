extends EngineTest
## What the tests of the 3D mover share.

const FloorPlan := preload("floor_plan.gd")
const LANDING := Vector3(9, 2.8, 0)

var plan: FloorPlan
var ends := {}


func before_each():
	plan = FloorPlan.new()
	add_child(plan)


func bake(fine := false):
	plan.bake(fine)
	await plan.synced()


func send(mover: NavigationMover3D, target, within := 0.5) -> NavigationMover3D:
	if mover not in ends:
		mover.arrived.connect(func(): ends[mover] = "arrived")
		mover.failed.connect(func(): ends[mover] = "failed")
	ends[mover] = ""
	mover.move_to(target, within)
	return mover


func end_of(mover: NavigationMover3D, limit: float) -> String:
	await until(func(): return ends[mover] != "", limit)
	return ends[mover] if ends[mover] else "still at %s" % mover.get_parent().position


func walk(mover: NavigationMover3D, target, limit: float, within := 0.5) -> String:
	return await end_of(send(mover, target, within), limit)


## Gives a mover's body another shape, whose middle is [param lift] above its origin.
func reshape(mover: NavigationMover3D, shape: Shape3D, lift: float):
	var collider: CollisionShape3D = mover.get_parent().get_child(0)
	collider.shape = shape
	collider.position.y = lift


func link(start: Vector3, end: Vector3) -> NavigationLink3D:
	var made := NavigationLink3D.new()
	made.start_position = start
	made.end_position = end
	plan.add_child(made)
	return made


func stairs(width: float, steps: int, is_walled: bool):
	plan.ground()
	plan.block(Vector3(8.5, 1.4, 0), Vector3(4, 2.8, 8))
	for step in steps:
		var size := Vector3(4.5 / steps, 2.8 * (step + 1) / steps, width)
		plan.block(Vector3(2 + (step + 0.5) * size.x, size.y / 2, 0), size)
	for side in [-1, 1] if is_walled else []:
		plan.block(Vector3(4.25, 2.8, side * (width + 0.1) / 2), Vector3(4.5, 5.6, 0.1))
	await bake(true)


func loose_box(at: Vector3, size: Vector3, mass: float) -> RigidBody3D:
	var box := RigidBody3D.new()
	box.add_child(plan.collider(plan.box(size)))
	box.position = at + Vector3.UP * size.y / 2
	box.mass = mass
	plan.add_child(box)
	return box
