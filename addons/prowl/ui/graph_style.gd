@tool
extends RefCounted
## The colours, fonts and sizes of a tree graph. In the editor they follow its theme and scale.

const Icons := preload("graph_icons.gd")

## For each category, its colour on a dark background and on a light one.
const CATEGORY_COLOURS: Dictionary[String, Array] = {
	"composite": [Color("8fb4ff"), Color("2457c5")],
	"decorator": [Color("cf9dff"), Color("7d35c4")],
	"condition": [Color("5fd9cd"), Color("087a70")],
	"action": [Color("f2ae7d"), Color("ad4e0b")],
}
## For the states of a machine in turn, and the arrows into them. None is the yellow of running.
const STATE_HUES: Array[float] = [0.45, 0.97, 0.81, 0.14, 0.58, 0.72]
## Lengths in pixels, before scaling.
const ICON_SIZE := 16.0
const PADDING := 8.0
const WIDEST_TEXT := 270.0
const CORNER := 5.0
const START_WIDTH := 42.0

var scale := 1.0
var is_dark := true
var font: Font
var bold_font: Font
var font_size := 14
var small_font_size := 12

var background := Color("15171c")
var surface := Color("2a2d35")
var text := Color("e8e9ed")
var muted := Color("9a9fab")
var line := Color("5b606c")
var accent := Color("70bafa")
var running := Color("ffd24a")
var success := Color("6fdc8c")
var failure := Color("ff7a70")
var warning := Color("f0c05a")

var _boxes: Dictionary[Array, StyleBoxFlat] = {}


func _init(control: Control) -> void:
	font = control.get_theme_default_font()
	bold_font = font
	if not control.has_theme_color(&"base_color", &"Editor"):
		return
	scale = control.get_theme_default_base_scale()
	bold_font = control.get_theme_font(&"bold", &"EditorFonts")
	font_size = control.get_theme_default_font_size()
	small_font_size = roundi(font_size * 0.86)
	accent = control.get_theme_color(&"accent_color", &"Editor")
	var base := control.get_theme_color(&"base_color", &"Editor")
	is_dark = base.get_luminance() < 0.5
	background = base.darkened(0.4) if is_dark else base.lightened(0.35)
	surface = base.lightened(0.05) if is_dark else Color.WHITE
	if not is_dark:
		text = Color("1b1d22")
		muted = Color("585d68")
		line = Color("9499a4")
		running = Color("c98500")
		success = Color("188a3e")
		failure = Color("cc2f26")
		warning = Color("9a6a00")


func colour_for(category: String) -> Color:
	if not CATEGORY_COLOURS.has(category):
		return muted
	return CATEGORY_COLOURS[category][0 if is_dark else 1]


func colour_for_state(place: int) -> Color:
	return Color.from_ok_hsl(STATE_HUES[place % STATE_HUES.size()], 0.7, 0.7 if is_dark else 0.48)


## [param phase] is a [code]Phase[/code] of the debugger's client.
func colour_for_phase(phase: int) -> Color:
	return [muted, running, success, failure, colour_for("decorator")][phase]


## A white icon, to be tinted with [method colour_for].
func icon_for(kind: String, category: String, zoom := 1.0) -> Texture2D:
	return Icons.texture(kind, category, roundi(ICON_SIZE * scale * zoom))


## A node's name, unless that only repeats its label.
func title_of(node: Dictionary) -> String:
	return "" if node.get("name") == label_of(node) else node.get("name", "")


## A state's card shows what it is, so its name is enough.
func label_of(node: Dictionary) -> String:
	return node.get("name" if node.get("kind") == "State" and node.get("name") else "label", "")


## A transition's target and its conditions or, for no transition, the words that offer one.
func words_of_row(node: Dictionary, is_from_any: bool) -> PackedStringArray:
	if node.is_empty():
		return ["", "from any state" if is_from_any else "transition"]
	var state: String = node.get("state") if node.get("state") else "?"
	return ["Any state to " + state if is_from_any else state, node.get("conditions", "")]


func measure_row(node: Dictionary, is_from_any: bool) -> Vector2:
	var size := Vector2(ICON_SIZE + PADDING * 3.0, 5.0) * scale
	for words in words_of_row(node, is_from_any):
		size.x += minf(_measure_line(words + " ", font, small_font_size).x, WIDEST_TEXT * scale)
	return (size + Vector2(0.0, font.get_height(small_font_size))).ceil()


## The size of a node's card. A named node has two lines: its name, then its label.
func measure(node: Dictionary) -> Vector2:
	var title := title_of(node)
	var is_state: bool = node.get("kind") == "State"
	var face := bold_font if is_state else font
	var size := _measure_line(label_of(node), face, small_font_size if title else font_size)
	if title:
		var heading := _measure_line(title, bold_font, font_size)
		size = Vector2(maxf(size.x, heading.x), size.y + heading.y - 2.0 * scale)
	size.x = minf(size.x, WIDEST_TEXT * scale) + (ICON_SIZE + PADDING * 3.0 + 2.0) * scale
	size.x += START_WIDTH * scale if is_state else 0.0
	size.y += (5.0 if node.get("category") == "decorator" and not is_state else 11.0) * scale
	return size.ceil()


## Cuts [param words] to fit the widest card, with an ellipsis.
func shorten(words: String, face: Font, pixels: int) -> String:
	var widest := WIDEST_TEXT * scale
	if words.length() * pixels < widest:
		return words
	var width := _measure_line(words, face, pixels).x
	while width > widest:
		words = words.left(mini(words.length() - 2, int(words.length() * widest / width))) + "…"
		width = _measure_line(words, face, pixels).x
	return words


## A box whose [param top] and [param bottom] corners have those radii.
func box(fill: Color, border: Color, width := 1.0, top := CORNER, bottom := CORNER) -> StyleBoxFlat:
	var key := [fill, border, width, top, bottom]
	if not _boxes.has(key):
		# Callers that fade their colours would otherwise fill the memory.
		if _boxes.size() > 512:
			_boxes.clear()
		var made := StyleBoxFlat.new()
		made.bg_color = fill
		made.draw_center = fill.a > 0.0
		made.border_color = border
		made.corner_detail = 4
		made.set_border_width_all(roundi(width * scale))
		made.set_corner_radius_all(roundi(top * scale))
		made.corner_radius_bottom_left = roundi(bottom * scale)
		made.corner_radius_bottom_right = roundi(bottom * scale)
		_boxes[key] = made
	return _boxes[key]


func _measure_line(words: String, face: Font, pixels: int) -> Vector2:
	var width := face.get_string_size(words, HORIZONTAL_ALIGNMENT_LEFT, -1, pixels).x
	return Vector2(width, face.get_height(pixels))
