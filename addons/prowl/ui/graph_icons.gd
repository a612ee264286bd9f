@tool
extends RefCounted
## White line icons for nodes. They are drawn from paths at the size wanted, so they need no import.

const SVG := (
	'<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16"><path d="%s" fill="none" '
	+ 'stroke="#%s" stroke-width="1.6" stroke-linecap="round" stroke-linejoin="round"/></svg>'
)
const RING := "M8 2a6 6 0 1 0 .01 0z"
const PATHS: Dictionary[String, String] = {
	"action": "M9 1.5 3.5 9H8l-1 5.5L12.5 7H8z",
	"arrow": "M2 8h12M10 4l4 4-4 4",
	"arrow_watching": "M2 11h12M11 8l3 3-3 3M8 7a2.7 2.7 0 1 0-5 0M1.5 5.5 3 7.3l2-1",
	"bars": "M3 13V9M8 13V3M13 13V6",
	"clock": RING + "M8 5v3l2.2 1.5",
	"composite": "M2 8h5M14 3H7v10h7M7 8h7",
	"condition": "M8 1.5 14.5 8 8 14.5 1.5 8zM5.8 8l1.6 1.6 2.8-3",
	"cross": "M4 4l8 8M12 4l-8 8",
	"decorator": "M2 11V4h12v7M5.5 8h5v5h-5z",
	"die": "M2.5 2.5h11v11h-11zM5.5 5.5h.1M8 8h.1M10.5 10.5h.1",
	"door": "M2 14h12M4 14V2h8v12M9.5 8.5h.1",
	"equals": "M3 6h10M3 10h10",
	"eye": "M1.5 8Q8 0 14.5 8 8 16 1.5 8zM8 6.7a1.3 1.3 0 1 0 .01 0z",
	"film": RING + "M6.7 5.7v4.6L10.5 8z",
	"hourglass": "M3.5 2h9M3.5 14h9M5 2v2.5l6 7V14M11 2v2.5l-6 7V14",
	"lens": "M7 2.5a4.5 4.5 0 1 0 .01 0zM10.5 10.5 14 14",
	"lines": "M2 4h11M11 2l2 2-2 2M2 12h11M11 10l2 2-2 2M2 8h7",
	"lock": "M3.5 7.5h9V14h-9zM5.5 7.5V4.5a2.5 2.5 0 0 1 5 0v3",
	"loop": "M13 9a5.2 5.2 0 1 1-1.5-4.7L13.5 6M13.5 2.5V6H10",
	"machine": "M1.5 1.5h6V6h-6zM8.5 10h6v4.5h-6zM10 3.5h2V7M6 12.5H4V9",
	"not": RING + "M4 12l8-8",
	"pause": "M5.5 3.5v9M10.5 3.5v9",
	"pin": "M8 14.5Q3.5 9.5 3.5 6.2a4.5 4.5 0 0 1 9 0Q12.5 9.5 8 14.5zM8 6.2h.1",
	"plus": "M8 3.5v9M3.5 8h9",
	"question": "M4.8 5.2a3.2 3.2 0 1 1 4.7 2.8Q8 8.8 8 10.4M8 13.6h.1",
	"question_watching":
	"M7.8 5.2a3 3 0 1 1 4.4 2.8q-1.4.8-1.4 2.4M10.8 13.6h.1M4 13V3M2 5l2-2 2 2",
	"script": "M5 4 1.5 8 5 12M11 4l3.5 4-3.5 4M9 3 7 13",
	"shield": "M8 1.8 13.2 3.5Q13.5 11.5 8 14.3 2.5 11.5 2.8 3.5z",
	"signal": "M3.5 12.5h.1M3 7.5A5.5 5.5 0 0 1 8.5 13M3 3a10 10 0 0 1 10 10",
	"sound": "M2 6v4h2.5L8 13V3L4.5 6zM11 5.5q2 2.5 0 5",
	"state": RING + "M8 6.5a1.5 1.5 0 1 0 .01 0z",
	"strike": "M14 2l-.5 3.5L7 12 4 9l6.5-6.5zM3 8l5 5M5 11l-3 3",
	"subtree": "M6 2h4v3.5H6zM2 10.5h4V14H2zM10 10.5h4V14h-4zM8 5.5V8M4 10.5V8h8v2.5",
	"tick": "M3 8.5 6.5 12 13 4.5",
}
## The first icon with a word in a kind's name is used, so a project's own kinds get them too.
const WORDS: Dictionary[String, String] = {
	"arrow_watching": "reactive_sequence",
	"question_watching": "reactive_selector",
	"machine": "state_machine",
	"state": "state",
	"hourglass": "cooldown timeout hold",
	"signal": "signal trigger",
	"clock": "wait delay service",
	"die": "random chance weighted",
	"bars": "utility scored",
	"arrow": "sequence",
	"question": "selector",
	"lines": "parallel",
	"shield": "guard",
	"lock": "uninterruptible",
	"loop": "repeat each limit",
	"not": "invert",
	"tick": "succeed",
	"cross": "fail erase",
	"subtree": "subtree",
	"door": "door room",
	"eye": "see look face",
	"sound": "hear sound",
	"film": "animation animate",
	"strike": "attack strike",
	"pin": "move reach at flee wander pursue",
	"lens": "find search spot",
	"equals": "set get",
	"pause": "idle",
	"script": "action condition decorator call",
}

static var _glyphs: Dictionary[String, String] = {}
static var _textures: Dictionary[String, Texture2D] = {}


## The icon of a kind of node, [param pixels] wide.
static func texture(kind: String, category: String, pixels: int, ink := Color.WHITE) -> Texture2D:
	if not _glyphs.has(kind):
		_glyphs[kind] = _choose(kind)
	var glyph := _glyphs[kind] if _glyphs[kind] else category
	var key := "%s %d %s" % [glyph, pixels, ink]
	if not _textures.has(key):
		_textures[key] = from_path(PATHS.get(glyph, RING), maxi(pixels, 1) / 16.0, ink)
	return _textures[key]


## An icon from the data of an SVG path, in a box 16 units wide.
static func from_path(path: String, scale: float, ink: Color) -> Texture2D:
	var image := Image.new()
	image.load_svg_from_string(SVG % [path, ink.to_html(false)], scale)
	return ImageTexture.create_from_image(image)


static func _choose(kind: String) -> String:
	var padded := "_%s_" % kind.to_snake_case()
	for glyph in WORDS:
		for word in WORDS[glyph].split(" "):
			if padded.contains("_%s_" % word):
				return glyph
	return ""
