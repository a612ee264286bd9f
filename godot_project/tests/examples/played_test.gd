extends EngineTest
## What the examples that are played through the input map share.

## The actions for left, right, up and down.
var stick := [&"move_left", &"move_right", &"move_forward", &"move_back"]


func after_each():
	push(Vector2.ZERO)


func push(way: Vector2):
	var strengths := [-way.x, way.x, -way.y, way.y]
	for index in 4:
		Input.action_release(stick[index])
		if strengths[index] > 0:
			Input.action_press(stick[index], strengths[index])


func tap(action: StringName):
	Input.action_press(action)
	await frames(2)
	Input.action_release(action)
