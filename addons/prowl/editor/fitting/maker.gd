@tool
extends RefCounted
## Makes a stalker or a guard of a model or a body, in one undo step.

const ProwlSceneChange := preload("scene_change.gd")

const STALKER := "res://addons/prowl/stalker/stalker.tscn"
const STALKER_TREE := "res://addons/prowl/trees/stalker.bt.ron"
const GUARD_TREE := "res://addons/prowl/trees/guard.bt.ron"
## The stalker's parts that the guard's tree has no use for.
const HUNTING_PARTS: Array[String] = ["HuntBeliefs", "NpcVitals"]
## Metres from his axis at which a model may have been put on purpose.
const FARTHEST_MODEL := 1.0

var body: CharacterBody3D
## Each has a [code]topic[/code], a [code]text[/code] and [code]is_gap[/code].
var findings: Array[Dictionary] = []

var _change: ProwlSceneChange
var _is_guard := false


## The body that [param node] is, or is part of.
static func body_of(node: Node) -> CharacterBody3D:
	var outside := EditorInterface.get_edited_scene_root().get_parent()
	while node != outside and node is not CharacterBody3D:
		node = node.get_parent()
	return node as CharacterBody3D if node != outside else null


## Why [param node] cannot be made into a character, or nothing if it can.
static func objection_to(node: Node3D) -> String:
	var scene := EditorInterface.get_edited_scene_root()
	if body_of(node):
		return ""
	if node is PhysicsBody3D:
		return "A %s cannot walk. Change its type to CharacterBody3D first." % node.get_class()
	if node == scene:
		return "A scene's root cannot be put inside a body. Put it in a level, and try there."
	if node.owner != scene or _is_inherited(node, scene):
		return '"%s" belongs to another scene, and cannot be put inside a body here.' % node.name
	return ""


static func _is_inherited(node: Node, scene: Node) -> bool:
	var saved := load(scene.scene_file_path) as PackedScene if scene.scene_file_path else null
	var base := saved.get_state().get_base_scene_state() if saved else null
	var path := NodePath("./%s" % scene.get_path_to(node))
	while base:
		for index in base.get_node_count():
			if base.get_node_path(index) == path:
				return true
		base = base.get_base_scene_state()
	return false


func make(node: Node3D, is_guard: bool) -> void:
	_is_guard = is_guard
	_change = ProwlSceneChange.new("Make a Guard" if is_guard else "Make a Stalker")
	body = body_of(node)
	var was_bare := body == null
	var place := node.transform
	if was_bare:
		_wrap(node)
	_add_parts()
	_fit()
	if was_bare:
		_keep_in_place(node, place)
	_give_tree()
	_check_surroundings()
	_change.commit()


## Only fits a stalker to the [param model] that has been dropped under him.
func fit(model: Node3D) -> void:
	body = model.get_parent()
	_change = ProwlSceneChange.new("Fit the Stalker to His Model")
	# The scene dock leaves what is dragged where it was in the level.
	if (model.position * Vector3(1, 0, 1)).length() > FARTHEST_MODEL:
		_centre(model)
	_fit()
	_change.commit()


func _wrap(model: Node3D) -> void:
	if _is_guard:
		body = CharacterBody3D.new()
		body.name = "Guard"
	else:
		body = (load(STALKER) as PackedScene).instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
	body.position = model.position
	body.rotation.y = model.rotation.y
	_change.add(model.get_parent(), body, model.get_index())
	_change.reparent(model, body)
	_centre(model)


func _centre(model: Node3D) -> void:
	_change.set_property(model, &"position", Vector3.ZERO)
	_change.set_property(model, &"rotation", model.rotation * Vector3(1, 0, 1))


## Moves the body against what fitting did to the model, which the level's designer has placed.
func _keep_in_place(model: Node3D, place: Transform3D) -> void:
	var heading := place.basis.get_euler().y - model.rotation.y
	var basis := Basis(Vector3.UP, heading)
	var origin := place.origin - basis * model.position
	# One that was never raised stands with its origin on the floor, and not its feet.
	if is_zero_approx(place.origin.y):
		origin.y = 0.0
	_change.set_property(body, &"transform", Transform3D(basis, origin))


func _add_parts() -> void:
	var template := (load(STALKER) as PackedScene).instantiate()
	for part in template.get_children():
		var type := part.get_class()
		var is_there := body.find_children("*", type, part is not CollisionShape3D, false)
		if is_there or (_is_guard and type in HUNTING_PARTS):
			continue
		part.owner = null
		template.remove_child(part)
		if part is CollisionShape3D:
			var collider := part as CollisionShape3D
			collider.shape = collider.shape.duplicate()
		_change.add(body, part)
	template.free()


func _fit() -> void:
	findings.append_array(ProwlFitting.fit(body, _is_guard, _change.set_property, _change.add))


func _give_tree() -> void:
	var runner: BehaviourTree = body.find_children("*", "BehaviourTree", true, false)[0]
	var other := STALKER_TREE if _is_guard else GUARD_TREE
	if runner.behaviour == null or runner.behaviour.resource_path == other:
		_change.set_property(runner, &"behaviour", load(GUARD_TREE if _is_guard else STALKER_TREE))
	var tree := ProwlSceneChange.Attaching.tree_of(body if runner.get_parent() == body else runner)
	_tell("Tree", "He runs %s." % tree.resource_path.get_file())
	if not _is_guard:
		_change.add_to_group(body, &"stalker")
		if body is not Stalker3D:
			_tell("Orders", "To use send_to() and the other orders, change his type to Stalker3D.")
	elif tree.resource_path == GUARD_TREE and not runner.get(&"keys/route"):
		_give_route(runner)


func _give_route(runner: BehaviourTree) -> void:
	if body == _change.scene:
		var text := "In each level, set Route under his BehaviourTree's Keys to a Path3D or markers."
		_tell("Route", text, true)
		return
	var route := Node3D.new()
	route.name = "%sRoute" % body.name
	route.position = body.position
	var post := Marker3D.new()
	post.name = "Post"
	_change.add(body.get_parent(), route, body.get_index() + 1)
	_change.add(route, post)
	_change.set_property(runner, &"keys/route", runner.get_path_to(route))
	_tell("Route", "He keeps to the marker under %s. Add more, and he patrols." % route.name)


func _check_surroundings() -> void:
	# The ready-made stalker passes through his own limbs.
	var is_safe := body is Stalker3D and (body as Stalker3D).auto_fit
	for limb: PhysicsBody3D in body.find_children("*", "PhysicsBody3D", true, false):
		if (
			not is_safe
			and limb is not PhysicalBone3D
			and limb.collision_layer & body.collision_mask
		):
			_tell("Collider", "He will bump into %s. Put that on another layer." % limb.name, true)
	if body != _change.scene and not body.get_tree().has_group(&"player"):
		_tell("Player", 'Nothing in this scene is in the group "player".', true)


func _tell(topic: String, text: String, is_gap := false) -> void:
	findings.append({"topic": topic, "text": text, "is_gap": is_gap})
