extends Logger
## Collects errors, and tells Prowl's own from those that it let the engine run into.

## The engine's refusals of a call, which name the method and the fault.
const CLEAR_REFUSALS := ["Error calling method", "caller thread can't", "can only be accessed from"]

var _mutex := Mutex.new()
var _errors: Array[Dictionary] = []


func _log_error(function, file, _line, code, rationale, _notify, error_type, _traces) -> void:
	var text: String = (code + " " + rationale).strip_edges()
	var is_ours: bool = file.ends_with(".rs") and not "panic" in text
	var is_clear := is_ours or CLEAR_REFUSALS.any(func(words): return words in text)
	if error_type != ERROR_TYPE_WARNING:
		_mutex.lock()
		_errors.append({text = "%s (in %s)" % [text, function], is_clear = is_clear})
		_mutex.unlock()


## The errors since the last call, as dictionaries of text and is_clear.
func take() -> Array[Dictionary]:
	_mutex.lock()
	var errors := _errors
	_errors = []
	_mutex.unlock()
	return errors
