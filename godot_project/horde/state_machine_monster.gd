class_name StateMachineMonster
extends CharacterBody3D
## The horde's behaviour written by hand, to set beside horde.bt.ron. It has the same senses, mover
## and animator as the monster that runs the tree, so only the deciding differs.

enum State { WANDER, PURSUE, WIND_UP, FLEE, DEAD }

const RunningMean := preload("running_mean.gd")
const THINK_INTERVAL := 0.2
const RUN_SPEED := 4.0
const WALK_SPEED := 1.2
const REACH := 1.5

var state := State.WANDER
## Microseconds that each decision has taken.
var cost := RunningMean.new()

var _target: Node3D
var _clock := 0.0
var _next_thought := 0.0
var _busy_until := 0.0
var _next_swing := 0.0
var _side := Vector3.FORWARD.rotated(Vector3.UP, randf() * TAU)

@onready var _sight: SightSensor3D = $Sight
@onready var _vitals: NpcVitals = $Vitals
@onready var _mover: NavigationMover3D = $Mover
@onready var _animator: CharacterAnimator = $Figure/Animator


func _physics_process(delta: float) -> void:
	_clock += delta
	if _clock >= _next_thought:
		_next_thought += THINK_INTERVAL
		var began := Time.get_ticks_usec()
		_think()
		cost.add(Time.get_ticks_usec() - began)


func _think() -> void:
	var seen := _sight.get_visible_target()
	_target = seen if seen else _target
	var distance := global_position.distance_to(_target.global_position) if _target else INF
	if _vitals.get_health() == 0.0:
		_enter(State.DEAD)
	elif _vitals.get_health() <= 0.201:
		_enter(State.FLEE if distance < (30.0 if state == State.FLEE else 20.0) else State.WANDER)
	elif not seen:
		_enter(State.WANDER)
	elif state != State.WIND_UP:
		_enter(State.PURSUE)
	if _clock < _busy_until:
		return
	match state:
		State.WANDER:
			_wander()
		State.PURSUE:
			_pursue(distance)
		State.WIND_UP:
			_strike(distance)
		State.FLEE:
			var away := _target.global_position.direction_to(global_position)
			_go(global_position + away * 8.0, RUN_SPEED)
			_busy_until = _clock + 1.0


func _enter(next: State) -> void:
	if next == state:
		return
	state = next
	_busy_until = 0.0
	_mover.stop()
	_animator.stop()
	if state == State.DEAD:
		collision_layer = 0
		_animator.play(&"death")


func _wander() -> void:
	if not _mover.is_moving():
		var offset := Vector3.FORWARD.rotated(Vector3.UP, randf() * TAU) * randf() * 10.0
		_go(global_position + offset, WALK_SPEED)
		_busy_until = _clock + offset.length() / WALK_SPEED + randf() * 3.0


func _pursue(distance: float) -> void:
	if distance <= REACH and _clock >= _next_swing:
		_enter(State.WIND_UP)
		look_at(Vector3(_target.global_position.x, global_position.y, _target.global_position.z))
		_animator.play(&"attack")
		_busy_until = _clock + 0.3
	elif distance > REACH:
		_go(_target.global_position + _side, RUN_SPEED)


func _strike(distance: float) -> void:
	if distance <= REACH:
		_target.call(&"take_damage", 10.0)
	state = State.PURSUE
	_busy_until = _clock + 0.4
	_next_swing = _clock + 1.5


func _go(goal: Vector3, speed: float) -> void:
	_mover.speed = speed
	_mover.move_to(goal, 0.3)
