class_name Player
extends CharacterBody3D
## Walks by the arrow keys, and is in the inn's scene for as long as it is indoors.

const METRES_A_SECOND := 5.0
const SECONDS_TO_DRINK := 4.0

var world: LoiterWorld
var inn: LoiterLocation
var _is_indoors := true

@onready var actor: LoiterActor = $Actor
@onready var _figure: Figure = $Figure


func _ready() -> void:
	_figure.dress(Color.WHITE)


func _physics_process(_delta: float) -> void:
	var way := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	velocity = Vector3(way.x, 0, way.y) * METRES_A_SECOND
	move_and_slide()
	if way:
		_figure.rotation.y = atan2(-way.x, -way.y)
	if _is_indoors != _is_at_the_inn():
		take_part()


## Without this, any scene that the player walks past would cast it.
func take_part() -> void:
	_is_indoors = _is_at_the_inn()
	if _is_indoors:
		world.assign(actor, inn)
	else:
		world.keep_out(actor)
		world.take_out(actor)


func _is_at_the_inn() -> bool:
	return global_position.distance_to(inn.get_parent().global_position) < inn.radius


## Waiting for ale ends when the ale comes, and needs no report.
func _on_action_started(action: LoiterAction) -> void:
	if action.name != &"wait_for_ale":
		_figure.show_action(action.name)
		await get_tree().create_timer(SECONDS_TO_DRINK, false).timeout
		action.finish()


func _on_action_stopped(_action: LoiterAction, _outcome: StringName, _reason: StringName) -> void:
	_figure.show_action("")
