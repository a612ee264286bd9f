## Builds bodies whose clips each hold a dial at a number, so that a test can read what shows.
extends RefCounted

const IDLE := 10.0
const WALK := 20.0
const RUN := 30.0
const WAVE := 40.0
## `jab` lasts 0.5 s, and turns the dial from this number to the next.
const JAB := 50.0


## A body with a `Dial` and a `Player`, and an AnimationTree named `Mixer` if it is given a root.
static func body(root: AnimationRootNode = null) -> CharacterBody3D:
	var library := AnimationLibrary.new()
	var numbers := {"idle": IDLE, "walk": WALK, "run": RUN, "wave": WAVE, "jab": JAB}
	for clip_name in numbers:
		var animation := Animation.new()
		animation.track_set_path(animation.add_track(Animation.TYPE_VALUE), "Dial:position:x")
		animation.track_insert_key(0, 0.0, numbers[clip_name])
		if clip_name == "jab":
			animation.length = 0.5
			animation.track_insert_key(0, 0.5, JAB + 1.0)
		else:
			animation.loop_mode = Animation.LOOP_LINEAR
		library.add_animation(clip_name, animation)
	var result := CharacterBody3D.new()
	add(result, Node3D.new(), "Dial")
	add(result, AnimationPlayer.new(), "Player").add_animation_library("", library)
	add(result, CollisionShape3D.new(), "Collider").shape = CapsuleShape3D.new()
	result.get_node("Collider").position.y = 1.0
	if root:
		var mixer: AnimationTree = add(result, AnimationTree.new(), "Mixer")
		mixer.tree_root = root
		mixer.anim_player = ^"../Player"
	return result


static func add(parent: Node, child: Node, child_name: String) -> Node:
	child.name = child_name
	parent.add_child(child)
	return child


static func dial(puppet: Node) -> float:
	return puppet.get_node("Dial").position.x


## Gives it a tree that goes through `steps` and then idles.
static func run(puppet: Node, steps: String) -> BehaviourTree:
	var tree := BehaviourTree.new()
	var text := "Tree(root: Sequence(children: [%s, Idle()]))" % steps
	tree.behaviour = BehaviourTreeResource.from_text(text)
	puppet.add_child(tree)
	return tree


static func clip(clip_name: String) -> AnimationNodeAnimation:
	var node := AnimationNodeAnimation.new()
	node.animation = clip_name
	return node


## A blend space of clips by their positions, which are numbers or Vector2s.
static func space(points: Dictionary) -> AnimationRootNode:
	var is_plane := points.keys()[0] is Vector2
	var result = AnimationNodeBlendSpace2D.new() if is_plane else AnimationNodeBlendSpace1D.new()
	for at in points:
		result.add_blend_point(clip(points[at]), at)
	return result


## A machine whose states all lead to each other. It goes to the first by itself if it `starts`.
static func machine(states: Dictionary, starts := true) -> AnimationNodeStateMachine:
	var result := AnimationNodeStateMachine.new()
	for state in states:
		result.add_node(state, states[state])
	for from in states:
		for to in states.keys().filter(func(state): return state != from):
			result.add_transition(from, to, AnimationNodeStateMachineTransition.new())
	var first := AnimationNodeStateMachineTransition.new()
	if starts:
		first.advance_mode = AnimationNodeStateMachineTransition.ADVANCE_MODE_AUTO
	result.add_transition("Start", states.keys()[0], first)
	return result


static func transition(inputs: Array) -> AnimationNodeTransition:
	var result := AnimationNodeTransition.new()
	for input in inputs:
		result.add_input(input)
	return result


## A blend tree from `[name, node, inputs...]`, where each input is such a list or a clip's name.
static func blend_tree(output: Array) -> AnimationNodeBlendTree:
	var result := AnimationNodeBlendTree.new()
	result.connect_node("output", 0, _add_to(result, output))
	return result


static func _add_to(tree: AnimationNodeBlendTree, sketch) -> String:
	if sketch is String:
		sketch = ["Animation %d" % tree.get_node_list().size(), clip(sketch)]
	tree.add_node(sketch[0], sketch[1])
	for input in sketch.size() - 2:
		tree.connect_node(sketch[0], input, _add_to(tree, sketch[input + 2]))
	return sketch[0]
