extends EngineTest

const PATH := "user://test.save"

var file := SaveFile.new(PATH)


func after_each() -> void:
	DirAccess.remove_absolute(PATH)
	DirAccess.remove_absolute(PATH + ".draft")


func test_a_save_replaces_the_last_and_reads_back() -> void:
	assert_eq(file.read(), {})
	assert_eq(file.problem, "There is no saved game.")
	for state in [{"seconds": 1.0}, {"seconds": 2.0, "parts": {^"MrX": PackedByteArray([1, 2])}}]:
		assert_eq(file.write(state), OK)
		assert_eq(file.read(), state)


func test_any_changed_byte_or_cut_is_refused_with_a_message() -> void:
	file.write({"seconds": 1.0})
	var whole := FileAccess.get_file_as_bytes(PATH)
	for index in whole.size():
		var changed := whole.duplicate()
		changed[index] ^= 0x10
		for bytes in [changed, whole.slice(0, index)]:
			FileAccess.open(PATH, FileAccess.WRITE).store_buffer(bytes)
			file.problem = ""
			assert_eq(file.read(), {}, "byte %d" % index)
			assert_true(file.problem.begins_with("The saved game"), "byte %d" % index)


func test_a_failed_write_keeps_the_previous_save() -> void:
	file.write({"seconds": 1.0})
	DirAccess.make_dir_absolute(PATH + ".draft")
	assert_ne(file.write({"seconds": 2.0}), OK)
	assert_true(file.problem.begins_with("Could not save"))
	assert_eq(file.read(), {"seconds": 1.0})
