@tool
extends AcceptDialog
## Shows what fitting chose, and below that what it could not find.

const Widgets := preload("../widgets.gd")

const TEXT_WIDTH := 440.0

var _rows := GridContainer.new()


func _init(heading: String, findings: Array[Dictionary]) -> void:
	title = heading
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	_rows.columns = 3
	_rows.add_theme_constant_override(&"h_separation", roundi(Widgets.scaled(8.0)))
	_rows.add_theme_constant_override(&"v_separation", 0)
	add_child(_rows)
	for is_gap: bool in [false, true]:
		for finding in findings:
			if finding["is_gap"] == is_gap:
				_add_row(str(finding["topic"]), str(finding["text"]), is_gap)
	confirmed.connect(queue_free)
	canceled.connect(queue_free)


func _add_row(topic: String, text: String, is_gap: bool) -> void:
	var icon := TextureRect.new()
	icon.texture = Widgets.icon(&"StatusWarning" if is_gap else &"StatusSuccess")
	icon.stretch_mode = TextureRect.STRETCH_KEEP_CENTERED
	_rows.add_child(icon)
	# Clips keep the lower-case names that trees know them by.
	var is_clip := topic == topic.to_lower()
	_add_label("Clip: " + topic if is_clip else topic).modulate.a = 0.7
	# Broken here, as a dialog takes its height before a label can wrap.
	_add_label(Widgets.wrapped(text)).custom_minimum_size.x = Widgets.scaled(TEXT_WIDTH)


func _add_label(text: String) -> Label:
	var label := Label.new()
	label.text = text
	_rows.add_child(label)
	return label
