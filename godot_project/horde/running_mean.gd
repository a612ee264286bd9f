extends RefCounted
## The mean of recent samples.

## About how many samples it remembers.
const MEMORY := 30

var value := 0.0

var _count := 0


func add(sample: float) -> void:
	_count = mini(_count + 1, MEMORY)
	value += (sample - value) / _count
