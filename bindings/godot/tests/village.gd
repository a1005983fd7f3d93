extends SceneTree
## The game of tests/everywhere/village.rs, through the add-on's nodes. It takes the same arguments.

const NOON := 1440
const DAY := 5760

var _world := LoiterWorld.new()
var _things: Array[Node] = []
var _actors: Array[LoiterActor] = []
var _playing: Dictionary[LoiterActor, LoiterAction] = {}
var _story := PackedStringArray()
var _step := 0


func _initialize() -> void:
	await process_frame
	var arguments := OS.get_cmdline_user_args()
	var output := arguments[0].path_join(arguments[1])
	_set_up(arguments[0].path_join("village"))
	if arguments.size() > 2:
		# Who is in view is the game's to say, also after a restore.
		for step in NOON:
			_turn_the_camera(step)
		_world.restore(FileAccess.get_file_as_bytes(arguments[2]))
		_story.clear()
		_step = NOON
	while _step < DAY:
		if _step == NOON:
			FileAccess.open(output + ".noon", FileAccess.WRITE).store_buffer(_world.save())
		_play()
		_step += 1
	FileAccess.open(output + ".end", FileAccess.WRITE).store_buffer(_world.save())
	FileAccess.open(output + ".txt", FileAccess.WRITE).store_string("".join(_story))
	quit()


func _set_up(files: String) -> void:
	var bytecode := FileAccess.get_file_as_bytes(files + ".loiter")
	var symbols := FileAccess.get_file_as_bytes(files + ".loiter.sym")
	_world.scripts = [LoiterScripts.from_bytes(bytecode, symbols)]
	_world.seed = 7
	_world.ticks_by_itself = false
	root.add_child(_world)
	var village: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(files + ".json"))
	for thing: Dictionary in village.things:
		var body := Node3D.new()
		var node := _node_for(thing)
		body.name = "thing%d" % _things.size()
		body.position = Vector3(thing.at[0], thing.at[1], thing.at[2])
		_things.append(node)
		node.key = _things.size()
		body.add_child(node)
		root.add_child(body)
	_world.set_time_of_day(0, 6)
	for fact: Dictionary in village.facts:
		var holder: Node = _world if fact.holder == null else _things[int(fact.holder)]
		var args: Array = fact.args.map(
			func(arg: Variant) -> Variant: return arg if arg is String else _things[int(arg)]
		)
		if fact.count == null:
			_world.raise(holder, fact.name, args)
		else:
			_world.set_counter(holder, fact.name, args, fact.count)


func _node_for(thing: Dictionary) -> Node:
	if "scripts" in thing:
		var location := LoiterLocation.new()
		location.scripts = thing.scripts
		location.radius = thing.radius
		return location
	if "kind" in thing:
		var prop := LoiterProp.new()
		prop.kind = thing.kind
		prop.location = _things[int(thing.location)]
		return prop
	var actor := LoiterActor.new()
	actor.tags = thing.tags
	actor.routine = thing.routine if thing.routine else ""
	actor.joined.connect(_on_passing.bind(actor, "joined"))
	actor.left.connect(_on_passing.bind(actor, "left"))
	actor.action_started.connect(_on_started.bind(actor))
	actor.action_stopped.connect(_on_stopped.bind(actor))
	_actors.append(actor)
	return actor


func _play() -> void:
	for index in _actors.size():
		var action: LoiterAction = _playing.get(_actors[index])
		if action == null or (_step + index) % (4 + 3 * action.name.length()):
			continue
		if (_step + index) % 37 == 0:
			action.fail()
			continue
		var goals := action.args.filter(func(arg: Variant) -> bool: return arg is LoiterLocation)
		if goals:
			_actors[index].get_parent().position = goals[0].get_parent().position
		action.finish()
	_turn_the_camera(_step)
	if _step == 2160:
		_world.raise(_world, "weather", ["rain"])
	if _step == 2400:
		_world.consume(_world, "weather", ["rain"])
	_world.tick(0.25)


func _turn_the_camera(step: int) -> void:
	if step % 20 == 0:
		var turn := floori(step / 20.0)
		var index := turn % _actors.size()
		_actors[index].unseen = (floori(turn / float(_actors.size())) + index) % 2 == 0


func _on_passing(place: LoiterLocation, word: StringName, actor: LoiterActor, kind: String) -> void:
	_tell(actor, "%s %s %s" % [kind, _shown(place), word])


func _on_started(action: LoiterAction, actor: LoiterActor) -> void:
	_playing[actor] = action
	var args := ",".join(action.args.map(_shown))
	_tell(actor, "started %s(%s) %s %s" % [action.name, args, _shown(action.elapsed), action.line])


func _on_stopped(
	_action: LoiterAction, outcome: StringName, reason: StringName, actor: LoiterActor
) -> void:
	_playing.erase(actor)
	_tell(actor, "%s %s" % [outcome, reason])


func _tell(actor: LoiterActor, words: String) -> void:
	_story.append("%d %s %s\n" % [_step, _shown(actor), words])


func _shown(value: Variant) -> String:
	if value is Node:
		return value.get_parent().name
	if value is float:
		return str(roundi(value * 1e6))
	return "text%d" % value.id if value is Dictionary else str(value)
