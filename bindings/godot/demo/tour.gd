class_name Tour
extends Node
## With `-- --tour`, walks the player into the inn, and quits once the ale is drunk. It fails unless
## all goes as it should. With `--picture=FILE` too, it saves the screen as the ale comes.

const MOST_SECONDS := 120.0

var _walks := 0
var _failed_walks := 0
var _heard := PackedStringArray()

@onready var _village: Village = get_parent()


func _ready() -> void:
	get_tree().create_timer(MOST_SECONDS).timeout.connect(get_tree().quit.bind(1))
	var people := _village.get_node("People").get_children()
	for person: Villager in people:
		person.actor.action_stopped.connect(_count)
		person.spoke.connect(_heard.append)
	await _village.world.skipped
	var inn: Vector3 = _village.named.inn.get_parent().position
	await _walk_to(inn + Vector3.BACK * 8)
	await get_tree().create_timer(26).timeout
	await _walk_to(inn + Vector3.BACK * 3)
	await _walk_to(inn + Vector3(3, 0, 3.5))
	while not _heard.size() or not _heard[-1].begins_with("Your ale"):
		await get_tree().physics_frame
	print(_heard[-1])
	await _take_picture()
	var action: LoiterAction = await _village.player.actor.action_started
	var outcome: Array = await _village.player.actor.action_stopped
	var unseen := people.filter(func(person: Villager) -> bool: return person.actor.unseen).size()
	print("The player's %s has %s." % [action.name, outcome[1]])
	print("%d walks were made in view, and %d failed." % [_walks, _failed_walks])
	print("%d of %d are unseen." % [unseen, people.size()])
	var is_served: bool = action.name == &"drink" and outcome[1] == &"finished"
	var is_alive := _walks >= 5 and _failed_walks == 0 and unseen > 0 and unseen < people.size()
	get_tree().quit(0 if is_served and is_alive else 1)


func _count(action: LoiterAction, outcome: StringName, reason: StringName) -> void:
	if action.name == &"go_to" and reason == &"reported":
		_walks += 1
		_failed_walks += int(outcome == &"failed")


## It presses the keys that a person would.
func _walk_to(goal: Vector3) -> void:
	var keys: Array[StringName] = [&"ui_right", &"ui_left", &"ui_down", &"ui_up"]
	while _village.player.position.distance_to(goal) > 0.3:
		var way := _village.player.position.direction_to(goal)
		for index in 4:
			Input.action_press(keys[index], maxf([way.x, -way.x, way.z, -way.z][index], 0))
		await get_tree().physics_frame
	keys.map(Input.action_release)


func _take_picture() -> void:
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--picture="):
			await get_tree().create_timer(2).timeout
			get_viewport().get_texture().get_image().save_png(argument.trim_prefix("--picture="))
