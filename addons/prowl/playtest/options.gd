extends RefCounted
## Reads a command line. An option's default gives its type: a flag, a number, a text or a list.

var values: Dictionary
## What is wrong with the command line, if anything.
var problem := ""


## A word that is no option is the [code]scene[/code].
func _init(defaults: Dictionary, words: PackedStringArray) -> void:
	values = defaults.duplicate(true)
	var left := Array(words)
	while left and not problem:
		var word: String = left.pop_front()
		var option := word.trim_prefix("--").get_slice("=", 0)
		if not word.begins_with("-") and not values["scene"]:
			values["scene"] = word
		elif not word.begins_with("--") or option not in values:
			problem = "There is no option %s." % word
		elif values[option] is bool and "=" not in word:
			values[option] = true
		elif "=" in word or left:
			_take(option, word.split("=", true, 1)[1] if "=" in word else left.pop_front())
		else:
			problem = "%s needs a value." % word


func _take(option: String, text: String) -> void:
	match typeof(values[option]):
		TYPE_STRING:
			values[option] = text
		TYPE_ARRAY when text:
			values[option].append(text)
		TYPE_INT when text.is_valid_int() and text.length() < 19 and text.to_int() >= 0:
			values[option] = text.to_int()
		TYPE_FLOAT when text.is_valid_float():
			values[option] = text.to_float()
		_:
			problem = '--%s cannot be "%s".' % [option, text]
