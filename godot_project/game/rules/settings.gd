class_name Settings
## The player's preferences, kept between runs.

enum Quality { LOW, MEDIUM, HIGH }

const PATH := "user://settings.cfg"
const VERSION := 1
const SECTION := "settings"
const RENDER_SCALE: Array[float] = [0.6, 1.0, 1.0]
const SHADOW_ATLAS_SIZE: Array[int] = [1024, 2048, 4096]

static var volume := 0.8
static var music_volume := 0.8
static var sensitivity := 1.0
static var brightness := 1.0
static var quality := Quality.HIGH
## The classic hunter always knows which room you are in. The honest one must find out.
static var classic_hunt := false


## A missing or senseless value leaves its setting as it was.
static func read(path := PATH) -> void:
	var file := ConfigFile.new()
	if file.load(path) != OK:
		return
	if not is_same(file.get_value(SECTION, "version", 0), VERSION):
		push_warning("%s is from another version of the game, so it is not used." % path)
		return
	volume = _number(file, "volume", volume, 0.0, 1.0)
	music_volume = _number(file, "music_volume", music_volume, 0.0, 1.0)
	sensitivity = _number(file, "sensitivity", sensitivity, 0.2, 3.0)
	brightness = _number(file, "brightness", brightness, 0.5, 2.0)
	quality = roundi(_number(file, "quality", quality, Quality.LOW, Quality.HIGH)) as Quality
	classic_hunt = is_same(file.get_value(SECTION, "classic_hunt", classic_hunt), true)


static func write(path := PATH) -> Error:
	var file := ConfigFile.new()
	file.set_value(SECTION, "version", VERSION)
	file.set_value(SECTION, "volume", volume)
	file.set_value(SECTION, "music_volume", music_volume)
	file.set_value(SECTION, "sensitivity", sensitivity)
	file.set_value(SECTION, "brightness", brightness)
	file.set_value(SECTION, "quality", quality)
	file.set_value(SECTION, "classic_hunt", classic_hunt)
	return file.save(path)


## Applies sound and quality. The game applies the rest.
static func apply(viewport: Viewport) -> void:
	AudioServer.set_bus_volume_linear(AudioServer.get_bus_index(&"Master"), volume)
	AudioServer.set_bus_volume_linear(AudioServer.get_bus_index(&"Music"), music_volume)
	viewport.scaling_3d_scale = RENDER_SCALE[quality]
	viewport.positional_shadow_atlas_size = SHADOW_ATLAS_SIZE[quality]
	viewport.msaa_3d = Viewport.MSAA_4X if quality == Quality.HIGH else Viewport.MSAA_DISABLED


static func _number(file: ConfigFile, key: String, kept: float, low: float, high: float) -> float:
	var value: Variant = file.get_value(SECTION, key, kept)
	if (value is float or value is int) and is_finite(value):
		return clampf(value, low, high)
	return kept
