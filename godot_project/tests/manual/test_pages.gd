extends EngineTest
## Holds every script, tree, name and link in the manual against the real thing.

const Pages = preload("pages.gd")
## Without these, a member that a class lacks is found only when the line runs.
const STRICT = ["unsafe_method_access", "unsafe_property_access", "untyped_declaration"]
const AS_ERROR = 2
## Those that a test here or in rust/cli reads, and those that hold no code.
const LANGUAGES = ["gdscript", "ron", "rust", "console", "sh", "text"]
const KEYS = """{
	"ammo": Int(0), "state": String, "target": Node, "door": Node, "plan": String, "health": Float,
}"""


func after_each():
	for warning in STRICT:
		var setting: String = "debug/gdscript/warnings/" + warning
		ProjectSettings.set_setting(setting, ProjectSettings.property_get_revert(setting))
	await frames(2)


func problems_of(text: String) -> Array:
	return BehaviourTreeResource.from_text(text).get_diagnostics()


func has_member(type: String, member: String) -> bool:
	var properties := ClassDB.class_get_property_list(type)
	return (
		ClassDB.class_has_method(type, member)
		or ClassDB.class_has_signal(type, member)
		or ClassDB.class_has_integer_constant(type, member)
		or properties.any(func(property): return property.name == member)
	)


func anchors_of(page: String) -> Array:
	var punctuation := RegEx.create_from_string("[^\\w\\- ]")
	return Pages.find("(?m)^#+ (.*)", Pages.prose(page)).map(
		func(heading): return punctuation.sub(heading.to_lower(), "", true).replace(" ", "-")
	)


func test_every_script_compiles_and_uses_real_members():
	for warning in STRICT:
		ProjectSettings.set_setting("debug/gdscript/warnings/" + warning, AS_ERROR)
	await frames(2)
	expect_error('"knock()" is not present')
	assert_eq(Pages.compile("func f(door: Door) -> void:\n\tdoor.knock()\n"), null)
	for page in Pages.all():
		for source in Pages.blocks(page, "gdscript"):
			# Tests need not be typed.
			if not source.begins_with("extends EngineTest"):
				assert_ne(Pages.compile(source), null, page)


func test_the_example_of_a_test_passes():
	var example: EngineTest = (
		Pages.compile(Pages.blocks("docs/development.md", "gdscript")[0]).new()
	)
	add_child(example)
	await example.test_a_timer_fires()
	assert_eq(example._verdict(), [])


func test_every_tree_is_free_of_errors_and_warnings():
	for page in Pages.all():
		# Its trees are run by the command's own tests, and one is wrong on purpose.
		if page != "docs/command-line.md":
			for text in Pages.blocks(page, "ron"):
				assert_eq(problems_of(text), [], page)


func test_every_node_in_a_sentence_is_well_formed():
	var kinds := Pages.find("(?m)^### (\\w+)", Pages.read("docs/reference.md"))
	for page in Pages.all():
		for code: String in Pages.inline_code(page):
			if code.get_slice("(", 0) in kinds and code.ends_with(")") and not "script:" in code:
				var node := code.replace("To(...)", 'To(state: "A")').replace(
					"...", "Wait(seconds: 1)"
				)
				if node.begins_with("To("):
					var named := Pages.find('state: "(\\w+)"', node)
					node = 'State(name: "%s", child: Idle, transitions: [%s])' % [named[0], node]
				if node.begins_with("State("):
					node = "StateMachine(children: [%s])" % node
				var problems := problems_of("Tree(blackboard: %s, root: %s)" % [KEYS, node])
				assert_eq(problems.filter(func(p): return p.severity == "error"), [], code)


func test_every_rust_block_is_part_of_the_file_that_it_names():
	for page in Pages.all():
		for source: String in Pages.blocks(page, "rust"):
			var parts := source.trim_prefix("// ").split("\n", true, 1)
			assert_true(parts[1] in Pages.read(parts[0]), "%s quotes %s" % [page, parts[0]])


func test_no_block_is_in_a_language_that_goes_unchecked():
	for page in Pages.all():
		for language in Pages.find("(?m)^ *```(\\S+)", Pages.read(page)):
			assert_true(language in LANGUAGES, "%s has %s" % [page, language])


func test_every_member_and_path_in_a_sentence_exists():
	for page in Pages.all():
		for code: String in Pages.inline_code(page):
			for member: String in Pages.find("^(\\w+\\.[a-z_]+)\\b", code):
				var parts := member.split(".")
				if ClassDB.class_exists(parts[0]):
					assert_true(has_member(parts[0], parts[1]), "%s names %s" % [page, member])
			for path in Pages.find("^((?:addons|art|docs|godot_project|rust)/[\\w./-]*)$", code):
				assert_true(Pages.exists(path), "%s names %s" % [page, path])


func test_every_link_leads_somewhere():
	for page: String in Pages.all():
		for link: String in Pages.find("\\]\\((?!https:)([^)]+)\\)", Pages.prose(page)):
			var file := link.get_slice("#", 0)
			var path := page.get_base_dir().path_join(file) if file else page
			assert_true(Pages.exists(path), "%s links to %s" % [page, link])
			if "#" in link:
				assert_true(link.get_slice("#", 1) in anchors_of(path), "%s: %s" % [page, link])


func test_the_readme_lists_every_page():
	for page in Pages.all().slice(1):
		assert_true("](%s)" % page in Pages.read("README.md"), page)


func test_the_readme_and_the_quick_start_show_one_guard():
	assert_eq(Pages.blocks("README.md", "ron"), Pages.blocks("docs/quick-start.md", "ron"))


func test_the_calls_by_name_that_csharp_would_make_work():
	var npc := CharacterBody3D.new()
	var parts := ["HearingSensor3D", "NpcVitals"].map(ClassDB.instantiate)
	parts[1].set("max_health", 25.0)
	parts.map(npc.add_child)
	var shooter := Node3D.new()
	add_child(npc)
	add_child(shooter)
	var events := []
	parts[0].connect("noise_heard", func(..._args): events.append("heard"))
	parts[1].connect("died", func(): events.append("died"))
	ClassDB.class_call_static("HearingSensor3D", "make_noise", shooter, 25.0)
	await frames(2)
	ClassDB.class_call_static("NpcVitals", "deal_damage", npc, 25.0)
	await frames(2)
	assert_eq(events, ["heard", "died"])
	assert_true(has_member("NpcVitals", "damage_method"))
