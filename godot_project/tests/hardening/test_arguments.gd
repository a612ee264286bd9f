extends EngineTest
## Misuses every method and property that ClassDB lists for the addon.

const FullLevel = preload("full_level.gd")
const ErrorLog = preload("error_log.gd")
const BadValues = preload("bad_values.gd")

var level := FullLevel.new()
var errors := ErrorLog.new()
var bad := BadValues.new()


func before_each():
	add_child(bad)
	add_child(level)
	await level.build()
	OS.add_logger(errors)


func after_each():
	judge("at the end", false)
	OS.remove_logger(errors)


# Errors are judged here, one call at a time, and not by the runner.
func _judge_report(_is_warning, _text):
	pass


func test_on_nodes_at_work():
	for type in FullLevel.classes():
		await misuse(type, at_work(type))


func test_on_nodes_with_nothing_around_them():
	level.queue_free()
	await frames(1)
	level = FullLevel.new()
	add_child(level)
	for type in node_classes():
		var node: Node = ClassDB.instantiate(type)
		level.add_child(node)
		await misuse(type, node)
		node.free()


func test_on_nodes_outside_the_scene_tree():
	for type in node_classes():
		var node: Node = ClassDB.instantiate(type)
		await misuse(type, node)
		node.free()


func test_on_a_level_that_has_left_the_scene_tree():
	var nodes := node_classes().map(level.node_of)
	await frames(2)
	remove_child(level)
	for node in nodes:
		await misuse(node.get_class(), node)
	add_child(level)
	await settle("coming back")


func test_from_another_thread():
	for type in FullLevel.classes():
		var subject = at_work(type)
		for method in methods_of(type):
			var thread := Thread.new()
			thread.start(invoke.bind(type, subject, method, usual_arguments(subject, method)))
			thread.wait_to_finish()
			judge("%s.%s on a thread" % [type, method.name], false)
		await settle(type)


func test_a_property_refuses_a_bad_value_and_keeps_its_own():
	for type in FullLevel.classes():
		var subject = at_work(type)
		for property in ClassDB.class_get_property_list(type, true):
			for value in bad.refused_values(property):
				var title := "%s.%s = %s" % [type, property.name, value]
				var before = subject.get(property.name)
				subject.set(property.name, value)
				# GDScript does not compile an assignment to a property with no setter.
				judge(title, ClassDB.class_get_property_setter(type, property.name) != &"")
				assert_eq(subject.get(property.name), before, title)


func test_a_node_in_a_property_may_be_freed():
	for type in FullLevel.classes():
		var subject = at_work(type)
		for property in ClassDB.class_get_property_list(type, true):
			if property.hint == PROPERTY_HINT_NODE_TYPE or property.class_name == &"Node":
				var wanted: String = property.class_name
				var node = ClassDB.instantiate(wanted.replace("Mixer", "Player"))
				level.add_child(node)
				subject.set(property.name, node)
				await frames(2)
				node.free()
				await settle("%s.%s freed" % [type, property.name])
				assert_ne(str(subject.get(property.name)), "<Freed Object>")
				subject.set(property.name, null)
				await settle("%s.%s cleared" % [type, property.name])


func test_numbers_at_their_limits_break_no_body():
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var numbers := []
	var limits := BadValues.EXTREMES
	for node in node_classes().map(level.node_of):
		for property in ClassDB.class_get_property_list(node.get_class(), true):
			if property.type == TYPE_FLOAT:
				numbers.append([node, property.name, node.get(property.name)])
	assert_true(numbers.size() > 70)
	for turn in 24:
		for number in numbers:
			var pick := turn if turn < limits.size() else random.randi_range(0, 11)
			number[0].set(number[1], limits[pick] if pick < limits.size() else number[2])
		level.stalker.teleport(Vector3(2.5, 0, 0))
		level.doors[0].open()
		HearingSensor3D.make_noise(level.player, 30)
		await frames(30)
		await settle("turn %d" % turn)


## Typed GDScript hands the address of a freed object to a parameter of a class.
func test_typed_code_may_pass_a_freed_node():
	for type in FullLevel.classes():
		for method in methods_of(type):
			for parameter in method.args.filter(func(one): return one.type == TYPE_OBJECT):
				var is_counted := ClassDB.is_parent_class(parameter.class_name, "RefCounted")
				assert_true(is_counted, "%s.%s must take a Variant" % [type, method.name])
	var node := Node3D.new()
	node.free()
	HearingSensor3D.make_noise(node, 5.0)
	judge("make_noise", true)
	NpcVitals.deal_damage(node, 5.0)
	judge("deal_damage", true)
	level.tree().set_agent(node)
	judge("set_agent", true)


func node_classes() -> Array:
	return FullLevel.classes().filter(func(type): return ClassDB.is_parent_class(type, "Node"))


func methods_of(type: String) -> Array:
	return ClassDB.class_get_method_list(type, true)


func at_work(type: String) -> Object:
	if Engine.has_singleton(type):
		return Engine.get_singleton(type)
	if ClassDB.is_parent_class(type, "Node"):
		return level.node_of(type)
	if type == "ProwlTreeDocument":
		var path := "user://hardening.bt.ron"
		FileAccess.open(path, FileAccess.WRITE).store_string("Tree(root: Idle())")
		return ClassDB.class_call_static(type, "open", path)
	return ClassDB.instantiate(type) if ClassDB.can_instantiate(type) else null


func misuse(type: String, subject: Object):
	for method in methods_of(type):
		var usual := usual_arguments(subject, method)
		for index in usual.size():
			var parameter: Dictionary = method.args[index]
			var refused := bad.refused_arguments(parameter)
			var values := refused + bad.odd_arguments(parameter.type)
			for choice in values.size():
				var arguments := usual.duplicate()
				arguments[index] = values[choice]
				invoke(type, subject, method, arguments)
				# What only the addon calls need not explain itself.
				var is_public: bool = not (
					type.begins_with("Prowl") or method.name.begins_with("_")
				)
				var must_fail := choice < refused.size() and is_public
				var shown := [type, method.name, parameter.name, str(values[choice]).left(40)]
				judge("%s.%s(%s = %s)" % shown, must_fail)
			if method.name.begins_with("set_"):
				await frames(1)
		invoke(type, subject, method, usual)
		await settle("%s.%s" % [type, method.name])


func invoke(type: String, subject: Object, method: Dictionary, arguments: Array):
	if subject:
		subject.callv(method.name, arguments)
	elif method.flags & METHOD_FLAG_STATIC:
		ClassDB.callv("class_call_static", [type, method.name] + arguments)
	else:
		fail("at_work cannot make a " + type)


func judge(title: String, must_fail: bool):
	var found := errors.take()
	if must_fail:
		assert_false(found.is_empty(), title + " gave no error")
	for error in found:
		assert_true(error.is_clear, "%s: %s" % [title, error.text])


func settle(title: String):
	await frames(1)
	judge(title, false)
	assert_eq(level.broken_nodes(), [], title)


## A setter's is the value that the property has now, which puts it back.
func usual_arguments(subject: Object, method: Dictionary) -> Array:
	var property: String = method.name.trim_prefix("set_")
	if subject and method.args.size() == 1 and property != method.name and property in subject:
		return [subject.get(property)]
	return method.args.map(usual_argument)


func usual_argument(parameter: Dictionary):
	match parameter.type:
		TYPE_NIL:
			var is_room: bool = "room" in parameter.name or parameter.name == "previous"
			return level.rooms[0] if is_room and level.graph else level.player
		TYPE_INT, TYPE_FLOAT:
			return type_convert(1, parameter.type)
		TYPE_STRING, TYPE_STRING_NAME:
			return BadValues.NOWHERE
	return type_convert(null, parameter.type)
