extends Node3D
## The game saves the body, and the tree saves the mind.

var _transform: Transform3D
var _mind: PackedByteArray

@onready var _npc: CharacterBody3D = $Npc
@onready var _tree: BehaviourTree = $Npc/BehaviourTree


func save_npc() -> void:
	_transform = _npc.global_transform
	_mind = _tree.save_state()
	($Buttons/Load as Button).disabled = false


func load_npc() -> void:
	_npc.global_transform = _transform
	_tree.load_state(_mind)
