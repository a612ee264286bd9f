extends Logger
## Collects the engine's errors and warnings, which come from any thread.

## Says only that the machine is busy: Jolt waits for its threads, and goes on.
const BUSY_MACHINE := "Jolt Physics job system exceeded the maximum number of jobs"

var _mutex := Mutex.new()
var _reports: Array[Dictionary] = []


func _log_error(_function, _file, _line, code, rationale, _notify, error_type, _traces) -> void:
	var text: String = (code + " " + rationale).strip_edges()
	if text.begins_with(BUSY_MACHINE):
		return
	_mutex.lock()
	_reports.append({is_warning = error_type == ERROR_TYPE_WARNING, text = text})
	_mutex.unlock()


## Returns what was reported since the last call.
func take() -> Array[Dictionary]:
	_mutex.lock()
	var reports := _reports
	_reports = []
	_mutex.unlock()
	return reports
