extends EngineTest

const PATH := "user://edited.bt.ron"
const ORIGINAL := "// Größe\r\nTree(\r\n\troot: Wait(seconds: 1), // a pause\r\n)\r\n"
const LONGER := {"do": "set_field", "node": 0, "name": "seconds", "value": "2"}
const TEMPLATES := "res://addons/prowl/editor/templates"


func write(bytes: PackedByteArray) -> ProwlTreeDocument:
	FileAccess.open(PATH, FileAccess.WRITE).store_buffer(bytes)
	return ProwlTreeDocument.open(PATH)


func on_disk() -> PackedByteArray:
	return FileAccess.get_file_as_bytes(PATH)


func after_each():
	DirAccess.remove_absolute(PATH)


func test_a_save_changes_only_the_edited_bytes_and_undoing_restores_them():
	var mark := PackedByteArray([0xEF, 0xBB, 0xBF])
	var document := write(mark + ORIGINAL.to_utf8_buffer())
	assert_eq([document.apply(LONGER), document.is_modified(), document.save()], ["", true, ""])
	assert_eq(on_disk(), mark + ORIGINAL.replace("1", "2").to_utf8_buffer())
	document.go_to(0)
	assert_eq([document.save(), document.is_modified()], ["", false])
	assert_eq(on_disk(), mark + ORIGINAL.to_utf8_buffer())


func test_an_unfinished_tree_is_saved_and_reopened():
	var document := write("Tree()".to_utf8_buffer())
	assert_eq(document.apply({"do": "insert", "node": 0, "value": "Guard()"}), "")
	assert_eq(document.save(), "")
	document = ProwlTreeDocument.open(PATH)
	assert_eq([document.get_problem(), document.get_nodes()[0].kind], ["", "Guard"])
	assert_eq(ProwlProject.new().check(document).map(func(found): return found.node), [0, 0])


func test_a_file_that_changed_or_cannot_be_read_is_not_overwritten():
	var document := write(ORIGINAL.to_utf8_buffer())
	document.apply(LONGER)
	write("Tree(root: Idle)".to_utf8_buffer())
	assert_true(document.is_stale() and "another program" in document.save())
	var latin_1 := PackedByteArray([0x54, 0xF6, 0xDF])
	for damaged in ["Tree(root: ".to_utf8_buffer(), latin_1, ORIGINAL.to_utf16_buffer()]:
		var reopened := write(damaged)
		assert_true("cannot be read" in reopened.get_problem())
		assert_true(reopened.apply(LONGER) != "" and reopened.save() != "")
		document.reload(true)
		assert_true("left alone" in document.save())
		assert_true("already a file" in ProwlTreeDocument.create(PATH, ORIGINAL))
		assert_eq(on_disk(), damaged)


func test_a_move_mends_the_file_without_saving_other_edits():
	var text := 'Tree(root: Timeout(seconds: 1, child: Subtree(tree: "a.bt.ron")))'
	var document := write(text.to_utf8_buffer())
	document.apply(LONGER)
	assert_eq(document.follow_moves({"user://a.bt.ron": "user://b/a.bt.ron"}), "")
	var mended := text.replace('"a.', '"b/a.')
	assert_eq(on_disk().get_string_from_utf8(), mended)
	assert_eq([document.get_text(), document.is_stale()], [mended.replace("1", "2"), false])


func test_wrong_requests_are_refused_and_change_nothing():
	var document := write(ORIGINAL.to_utf8_buffer())
	var edits := "insert delete cut move duplicate wrap unwrap change_kind set_field extract"
	for edit in (edits + " declare_key remove_key dance").split(" "):
		for node in [-1, 99, null, "x"]:
			var request := {"do": edit, "node": node, "nodes": [-1], "name": 3, "value": "("}
			assert_ne(document.apply(request), "", edit)
	document.go_to(-1)
	document.go_to(99)
	assert_eq([document.copy([7]), document.get_fields(7).size()], ["", 0])
	assert_eq([ProwlTreeDocument.to_ron(NAN), ProwlTreeDocument.to_ron(self)], ["", ""])
	assert_eq(document.get_text(), ORIGINAL)


func test_every_template_is_sound():
	for file in DirAccess.get_files_at(TEMPLATES):
		var text := FileAccess.get_file_as_string(TEMPLATES.path_join(file))
		if file.ends_with(".gd.template"):
			var script := GDScript.new()
			script.source_code = text
			assert_eq(script.reload(), OK, file)
		elif not file.begins_with("empty"):
			assert_eq(BehaviourTreeResource.from_text(text).get_diagnostics(), [], file)
