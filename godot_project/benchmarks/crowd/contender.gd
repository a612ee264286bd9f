@abstract
extends Node3D
## One way to move a crowd.

## Metres along the arena's edge.
var side := 100.0
## The most threads to use, or 0 for the default.
var threads := 0

@abstract func spawn(agents: int, map: RID) -> void

@abstract func positions() -> PackedVector3Array

## Totals so far, by name.
@abstract func work() -> Dictionary


## The size of its saved state, and the time to save and to load that, if it has one.
func measure_saving() -> Dictionary:
	return {}
