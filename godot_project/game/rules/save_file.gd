class_name SaveFile
extends RefCounted
## One saved game on disk: a tag, a version, a checksum and the state.

const TAG := "HARROW"
const VERSION := 2
const HEADER_BYTES := 8
const CHECKSUM_BYTES := 32
const DAMAGED := "The saved game is damaged, and cannot be loaded."

var path: String
## Why the last read or write failed, in words for the player.
var problem := ""


func _init(file_path: String) -> void:
	path = file_path


func exists() -> bool:
	return FileAccess.file_exists(path)


## Writes a draft beside the save, and replaces the save only once the draft reads back whole.
func write(state: Dictionary) -> Error:
	var payload := var_to_bytes(state)
	var bytes := _header() + _checksum(payload) + payload
	var draft := path + ".draft"
	var file := FileAccess.open(draft, FileAccess.WRITE)
	var error := FileAccess.get_open_error()
	if file:
		file.store_buffer(bytes)
		file.close()
		var is_whole := FileAccess.get_file_as_bytes(draft) == bytes
		error = DirAccess.rename_absolute(draft, path) if is_whole else ERR_FILE_CANT_WRITE
	if error != OK:
		problem = "Could not save (%s). Any earlier save is untouched." % error_string(error)
	return error


## Returns an empty dictionary, and sets [member problem], if the save cannot be used.
func read() -> Dictionary:
	var bytes := FileAccess.get_file_as_bytes(path)
	var payload := bytes.slice(HEADER_BYTES + CHECKSUM_BYTES)
	if not exists():
		problem = "There is no saved game."
	elif payload.is_empty() or bytes.slice(0, TAG.length()) != TAG.to_ascii_buffer():
		problem = DAMAGED
	elif bytes.decode_u16(TAG.length()) not in [1, VERSION]:
		problem = "The saved game was made by another version of the game."
	elif bytes.slice(HEADER_BYTES, HEADER_BYTES + CHECKSUM_BYTES) != _checksum(payload):
		problem = DAMAGED
	else:
		return bytes_to_var(payload)
	return {}


static func _header() -> PackedByteArray:
	var header := TAG.to_ascii_buffer()
	header.resize(HEADER_BYTES)
	header.encode_u16(TAG.length(), VERSION)
	return header


static func _checksum(bytes: PackedByteArray) -> PackedByteArray:
	var hashing := HashingContext.new()
	hashing.start(HashingContext.HASH_SHA256)
	hashing.update(bytes)
	return hashing.finish()
