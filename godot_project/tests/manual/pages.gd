extends RefCounted
## Reads the README and the pages under docs/. Paths are from the repository's root.


static func locate(path: String) -> String:
	return ProjectSettings.globalize_path("res://").path_join("..").path_join(path).simplify_path()


static func exists(path: String) -> bool:
	return FileAccess.file_exists(locate(path)) or DirAccess.dir_exists_absolute(locate(path))


static func read(path: String) -> String:
	return FileAccess.get_file_as_string(locate(path)).replace("\r", "")


static func all() -> Array:
	var files := Array(DirAccess.get_files_at(locate("docs")))
	var pages := files.filter(func(file): return file.ends_with(".md"))
	return ["README.md"] + pages.map(func(file): return "docs/" + file)


## What the first group of [param pattern] holds, wherever that matches.
static func find(pattern: String, text: String) -> Array:
	return RegEx.create_from_string(pattern).search_all(text).map(func(m): return m.get_string(1))


static func blocks(page: String, language: String) -> Array:
	return find("(?ms)^```%s\\n(.*?)^```" % language, read(page))


## The page without its blocks of code.
static func prose(page: String) -> String:
	return RegEx.create_from_string("(?ms)^```.*?^```").sub(read(page), "", true)


static func inline_code(page: String) -> Array:
	return find("`([^`]+)`", prose(page).replace("``", ""))


## Null if it does not compile.
static func compile(source: String) -> GDScript:
	var script := GDScript.new()
	script.source_code = source
	return script if script.reload() == OK else null
