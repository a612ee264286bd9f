@tool
extends RefCounted
## Text that several of the debugger's panes show.

const ProwlClient := preload("client.gd")


## The running nodes down to the action, leaving out those above it that have no name.
static func running_path(nodes: Array, moment: Dictionary) -> PackedStringArray:
	var titles := PackedStringArray()
	var index: int = moment["action"]
	while index >= 0:
		if titles.is_empty() or nodes[index]["name"]:
			titles.insert(0, nodes[index]["title"])
		index = nodes[index]["parent"]
	return titles


## What the panes show, such as "Live" or "Breakpoint".
static func state(client: ProwlClient) -> String:
	if client.file:
		return client.file
	if not client.has_game:
		return "The game has ended" if client.reader.get_end() > 0 else ""
	if client.stop >= 0:
		var is_there := client.is_at_breakpoint and client.position == client.stop
		return "Breakpoint" if is_there else "Paused"
	if not client.watching:
		return "The agent has gone" if client.reader.get_end() > 0 else ""
	return "Live" if client.is_following else "In the past"


static func escape(text: String) -> String:
	return text.replace("[", "[lb]")


static func paint(text: String, ink: Color) -> String:
	return "[color=#%s]%s[/color]" % [ink.to_html(), escape(text)]
