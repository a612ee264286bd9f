extends "res://addons/prowl/playtest/results.gd"
## A playtest's results, with the soak's trials and how well its unmarked levels were baked.

## The seconds that each hunter took to find the same player, by his name.
var trials: Array[Dictionary] = []


func add(task: Dictionary, result: Dictionary, errors: Dictionary) -> Array[Dictionary]:
	if result.has("trial"):
		trials.append(result["trial"])
	return super(task, result, errors)


func get_totals() -> Dictionary:
	var bakings := runs.map(func(run: Dictionary) -> Dictionary: return run.get("baking", {}))
	bakings = bakings.filter(func(baking: Dictionary) -> bool: return not baking.is_empty())
	var overlaps := []
	for baking: Dictionary in bakings:
		overlaps += baking["room_overlaps"].values()
	var matched := _sum(bakings, "matched_doorways")
	var figures: Dictionary[String, float] = {
		"doorway_recall": matched / _sum(bakings, "true_doorways"),
		"doorway_precision": matched / _sum(bakings, "found_doorways"),
		"room_overlap": _mean(overlaps),
		"honest_median_s": _median(_times("honest")),
		"random_median_s": _median(_times("random")),
		"find_ratio": _median(_times("honest")) / _median(_times("random")),
		"honest_mean_s": _mean(_times("honest")),
		"sweep_mean_s": _mean(_times("sweep")),
		"sweep_ratio": _mean(_times("honest")) / _mean(_times("sweep")),
		"three_mean_s": _mean(_times("three")),
		"squad_mean_s": _mean(_times("squad")),
		"squad_ratio": _mean(_times("squad")) / _mean(_times("three")),
	}
	var totals := super().merged({"trials": trials.size()})
	for figure in figures:
		totals[figure] = rounded(figures[figure])
	return totals


func _times(hunter: String) -> Array:
	return trials.map(func(trial: Dictionary) -> float: return trial[hunter])


static func _mean(numbers: Array) -> float:
	var sum := 0.0
	for number: float in numbers:
		sum += number
	return sum / numbers.size()


static func _median(numbers: Array) -> float:
	numbers.sort()
	var count := numbers.size()
	return (numbers[count >> 1] + numbers[(count - 1) >> 1]) / 2.0 if count else NAN
