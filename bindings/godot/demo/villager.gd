class_name Villager
extends Node3D
## Plays whatever Loiter asks: walks to the action's place or thing, and stays there for a while.

signal spoke(words: String)

## How long an action takes once the villager is there. Loiter itself ends those that are endless.
const SECONDS := {&"go_to": 0.0, &"carry": 1.0, &"draw_ale": 2.0, &"sleep": 60.0, &"listen": INF}
const USUAL_SECONDS := 8.0
const SECONDS_TO_SPEAK := 4.0
## These are played where the villager stands, facing the other.
const FROM_AFAR: Array[StringName] = [&"say", &"listen", &"wave"]
## How far off the screen someone comes into sight, and stays in it, as shares of its height.
const MARGINS: Array[float] = [0.1, 0.2]

var _action: LoiterAction
var _seconds_left := 0.0
var _is_walking := false

@onready var actor: LoiterActor = $Actor
@onready var _agent: NavigationAgent3D = $Agent
@onready var _figure: Figure = $Figure


func _ready() -> void:
	_figure.dress(Color.from_hsv(fposmod(name.hash() * 0.618, 1), 0.5, 0.75))


func _physics_process(delta: float) -> void:
	actor.unseen = not _is_in_view()
	visible = not actor.unseen
	if _action == null or actor.unseen:
		return
	if _is_walking:
		_walk(delta)
	else:
		_seconds_left -= delta
		if _seconds_left <= 0:
			_action.finish()


func _on_action_started(action: LoiterAction) -> void:
	_action = action
	var words := action.line
	var goal: Node = null
	for arg: Variant in action.args:
		if arg is Node and goal == null:
			goal = arg
		elif arg is Dictionary and words.is_empty():
			words = arg.text
	_seconds_left = SECONDS.get(action.name, SECONDS_TO_SPEAK if words else USUAL_SECONDS)
	_is_walking = goal != null and action.name not in FROM_AFAR
	if _is_walking:
		_agent.target_position = _spot_at(goal)
	else:
		_seconds_left -= action.elapsed
	if goal:
		_face(goal.get_parent().global_position)
	_figure.show_action("" if goal is LoiterLocation or words else str(action.name), words)
	if words:
		spoke.emit(words)


func _on_action_stopped(_stopped: LoiterAction, _outcome: StringName, _reason: StringName) -> void:
	_action = null
	_figure.show_action("")


func _walk(delta: float) -> void:
	var next := _agent.get_next_path_position()
	next.y = global_position.y
	if not _agent.is_navigation_finished():
		_face(next)
		global_position = global_position.move_toward(next, actor.speed * delta)
	elif _agent.is_target_reachable():
		_is_walking = false
	else:
		_action.fail()


## Somewhere in a place, or just beside a person or a thing.
func _spot_at(goal: Node) -> Vector3:
	var centre: Vector3 = goal.get_parent().global_position
	var spot := centre.move_toward(global_position, 0.6)
	if goal is LoiterLocation:
		var reach: float = 0.7 * goal.radius * sqrt(randf())
		spot = centre + Vector3.RIGHT.rotated(Vector3.UP, randf() * TAU) * reach
	return NavigationServer3D.map_get_closest_point(_agent.get_navigation_map(), spot)


func _face(point: Vector3) -> void:
	var way := point - global_position
	rotation.y = atan2(-way.x, -way.z)


func _is_in_view() -> bool:
	var camera := get_viewport().get_camera_3d()
	var screen := get_viewport().get_visible_rect()
	screen = screen.grow(screen.size.y * MARGINS[int(not actor.unseen)])
	if camera.is_position_behind(global_position):
		return false
	return screen.has_point(camera.unproject_position(global_position))
