extends SceneTree
## Plays the nodes in the real engine. Each test gets a bench with one seat, in 2D if it says so.

var _failures := 0
var _errors := Errors.new()
var _park: Node
var _world: LoiterWorld
var _bench: LoiterLocation
var _seat: LoiterProp
var _heard: Array[String] = []
var _latest: LoiterAction
var _is_flat := false


class Errors:
	extends Logger

	var all: Array[String] = []

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_notify: bool,
		_type: int,
		_traces: Array[ScriptBacktrace]
	) -> void:
		all.append(code + rationale)


func _initialize() -> void:
	OS.add_logger(_errors)
	await process_frame
	for method in get_method_list():
		var title: String = method.name
		if title.begins_with("test_"):
			_is_flat = "2d" in title
			_set_up()
			await call(title)
			_expect(_errors.all, [])
			_errors.all.clear()
			_park.free()
			print("ran ", title)
	OS.remove_logger(_errors)
	quit(1 if _failures else 0)


func test_an_action_comes_as_a_signal_and_is_finished() -> void:
	var ada := _actor("Ada")
	_world.tick(0.1)
	_expect(_take(), ["Ada joins as any", "Ada starts sit"])
	_expect([_latest.args[0], _latest.modifiers], [_seat, {&"slowly": [2.0]}])
	_expect([_latest.line, _latest.line_id, _latest.site], ["Ada sighs.", "sigh", "bench.rules:6"])
	var sitting := _latest
	_expect([sitting.finish(), sitting.finish()], [true, false])
	_world.tick(0.1)
	_expect(_take(), ["Ada finished sit: reported", "Ada starts rest"])
	_expect([sitting.is_running(), _latest.is_running()], [false, true])
	_expect([_world.counter(_bench, "sittings", []), _world.part(ada).state], [1.0, &"seated"])


func test_a_failure_gives_the_claim_back_and_why_not_says_so() -> void:
	var ada := _actor("Ada")
	_world.tick(0.1)
	_latest.fail()
	_world.tick(0.1)
	_expect(_take().slice(2), ["Ada failed sit: reported", "Ada starts stand"])
	_expect(_world.holds(_bench, "taken", [_seat, null]), false)
	_expect([_world.why(ada)[0].rule, _world.why(ada)[0].standing], ["sit", "paused"])


func test_2d_positions_are_pixels_and_are_followed() -> void:
	var ada := _actor("Ada", 5.5)
	_world.tick(0.1)
	_expect(_take(), [])
	ada.get_parent().position.x = 4.5 * 32
	_world.tick(0.1)
	_expect(_take(), ["Ada joins as any", "Ada starts sit"])


func test_a_freed_prop_fails_its_action_and_a_freed_location_ends_its_scene() -> void:
	_actor("Ada")
	_world.tick(0.1)
	_seat.get_parent().free()
	_world.tick(0.1)
	_expect(_take().slice(2), ["Ada failed sit: argument-despawned", "Ada starts stand"])
	_bench.get_parent().free()
	_world.tick(0.1)
	_expect(_take(), ["Ada cancelled stand: leaving", "Ada leaves: location-removed"])


func test_an_actor_may_be_freed_by_a_signal_and_gives_up_its_seat() -> void:
	var ada := _actor("Ada")
	var bo := _actor("Bo", 1)
	ada.joined.connect(func(_at: LoiterLocation, _role: StringName) -> void: bo.get_parent().free())
	_world.tick(0.1)
	var sitting := _latest
	ada.get_parent().queue_free()
	await process_frame
	_actor("Cy")
	_world.tick(0.1)
	_expect(_take().slice(-1), ["Cy starts sit"])
	_expect([sitting.finish(), _world.cast(_bench).size()], [false, 1])


func test_an_actor_that_is_moved_in_the_tree_keeps_its_facts() -> void:
	var ada := _actor("Ada")
	_world.raise(ada, "likes", [ada, "stew"])
	_world.tick(0.1)
	ada.get_parent().reparent(_seat.get_parent())
	_world.tick(0.1)
	_expect(_take(), ["Ada joins as any", "Ada starts sit"])
	_expect(_world.facts(ada), [{"name": &"likes", "args": [ada, &"stew"], "count": null}])


func test_a_paused_tree_stops_the_clock_and_keeps_reports() -> void:
	_world.ticks_by_itself = true
	await _actor("Ada").action_started
	paused = true
	var then := _world.now()
	_latest.finish()
	for _frame in 5:
		await physics_frame
	_expect([_world.now(), _take().size()], [then, 2])
	paused = false
	for _frame in 2:
		await physics_frame
	_expect(_take(), ["Ada finished sit: reported", "Ada starts rest"])


func test_a_restore_puts_bodies_back_and_starts_the_saved_actions() -> void:
	var ada := _actor("Ada", 2)
	_world.tick(0.1)
	var save := _world.save()
	var before := _latest
	ada.get_parent().position.x = 3
	_take()
	_expect(_world.restore(save), [])
	_expect(_take(), ["Ada cancelled sit: restored", "Ada starts sit"])
	_expect([ada.get_parent().position.x, before.finish(), _latest.finish()], [2.0, false, true])
	_expect([_world.restore(save.slice(0, -1)), _take()], [null, []])
	_expect_error("the save is refused")


func test_a_save_goes_on_in_new_nodes_and_waits_for_one_that_comes_late() -> void:
	var ada := _actor("Ada", 2)
	_world.raise(ada, "likes", [ada, "stew"])
	_world.tick(0.1)
	var save := _world.save()
	_park.free()
	_set_up()
	_world.restore(save)
	_world.tick(0.1)
	_expect([_world.missing_keys().size(), _take()], [1, []])
	ada = _actor("Ada", 40)
	_world.tick(0.1)
	_expect([_take(), ada.get_parent().position.x], [["Ada starts sit"], 2.0])
	_expect([_world.holds(ada, "likes", [ada, "stew"]), _world.missing_keys().size()], [true, 0])


func test_2d_an_unseen_actor_is_walked_home_and_so_is_everyone_in_a_skip() -> void:
	var walkers: Array[LoiterActor] = [_actor("Ada", 14), _actor("Bo", 28)]
	for walker in walkers:
		walker.routine = "walker"
		_world.raise(walker, "home", [walker, _bench])
	walkers[0].unseen = true
	_world.tick(0.1)
	_world.tick(5)
	_expect([roundi(walkers[0].get_parent().position.x / 32), _take()], [7, ["Bo starts go_to"]])
	_world.skip(60)
	_world.skipped.connect(_heard.append.bind("skipped"))
	_world.tick(0)
	_expect([walkers[1].get_parent().position, _take().back()], [Vector2.ZERO, "skipped"])


func test_an_edit_is_reloaded_and_a_broken_one_is_not() -> void:
	_actor("Ada")
	_world.tick(0.1)
	var text := FileAccess.get_file_as_string("res://scripts/bench.rules")
	await _edit(text.replace("sit(Seat,", "perch(Seat,"))
	_expect(_take().slice(2), ["Ada cancelled sit: reloaded", "Ada starts perch"])
	await _edit(text.replace("sit(Seat,", "sit((Seat,"))
	_expect([_take(), _latest.is_running()], [[], true])
	_expect_error("res://scripts/bench.rules:8")
	await _edit(text)
	_expect(_take().back(), "Ada starts sit")


func test_a_mistake_is_logged_with_its_cause() -> void:
	var ada := _actor("Ada")
	_expect(_world.raise(ada, "hates", []), false)
	_expect_error("no script declares `hates`")
	_world.raise(ada, "likes", [ada, Color.RED])
	_expect_error("is not a number, a word, a text, a point or a Loiter node")
	_bench.scripts = ["bnech"]
	_expect_error("no script `bnech`")
	_bench.add_child(LoiterActor.new())
	_expect_error("its parent must be a Node2D or a Node3D")
	ada.action_started.connect(func(_action: LoiterAction) -> void: _world.tick(1))
	_world.tick(0.1)
	_expect_error("cannot tick")


func test_a_signal_is_acted_on_once_the_wall_is_gone() -> void:
	_look_out(Vector3(0, 0, -30), [Vector3(-1, 0, -9), Vector3(1, 0, -9)], Vector3(0, 0, 3))


func test_points_are_pixels_in_2d() -> void:
	_look_out(Vector2(960, 0), [Vector2(288, -32), Vector2(288, 32)], Vector2(-96, 0))


func _look_out(there: Variant, wall: Array, spot: Variant) -> void:
	var ada := _actor("Ada")
	ada.routine = "lookout"
	_world.set_sight(ada, 40, 90)
	_world.add_wall(wall[0], wall[1])
	_expect(_world.broadcast(there, 30, "bang", [there]), 1)
	_world.tick(0.1)
	_expect([_take(), _world.remove_wall(wall[1], wall[0])], [[], true])
	_world.tick(0.1)
	_expect([_take(), _latest.args], [["Ada starts hide"], [spot]])


func _set_up() -> void:
	_heard.clear()
	_park = _body("Park", 0)
	_bench = LoiterLocation.new()
	_bench.scripts = ["bench"]
	_seat = LoiterProp.new()
	_seat.kind = "seat"
	_attach(_seat, "Seat", 1, _attach(_bench, "Bench", 0, _park))
	# It comes last, since the order in the tree must not matter.
	_world = LoiterWorld.new()
	_world.scripts = [load("res://all.scripts")]
	_world.ticks_by_itself = false
	_park.add_child(_world)
	root.add_child(_park)


func _body(title: String, metres: float) -> Node:
	var body: Node = ClassDB.instantiate("Node2D" if _is_flat else "Node3D")
	body.name = title
	body.position.x = metres * 32 if _is_flat else metres
	return body


func _attach(node: Node, title: String, metres: float, parent: Node) -> Node:
	var body := _body(title, metres)
	body.add_child(node, true)
	parent.add_child(body)
	return body


func _actor(title: String, metres := 0.0) -> LoiterActor:
	var actor := LoiterActor.new()
	var hear := func(words: String) -> void: _heard.append(title + " " + words)
	actor.joined.connect(
		func(_at: LoiterLocation, role: StringName) -> void: hear.call("joins as " + role)
	)
	actor.left.connect(
		func(_at: LoiterLocation, reason: StringName) -> void: hear.call("leaves: " + reason)
	)
	actor.action_started.connect(
		func(action: LoiterAction) -> void:
			_latest = action
			hear.call("starts " + action.name)
	)
	actor.action_stopped.connect(
		func(action: LoiterAction, outcome: StringName, reason: StringName) -> void:
			hear.call("%s %s: %s" % [outcome, action.name, reason])
	)
	_attach(actor, title, metres, _park)
	return actor


func _edit(text: String) -> void:
	FileAccess.open("res://scripts/bench.rules", FileAccess.WRITE).store_string(text)
	var scripts := _world.scripts[0]
	while scripts.call("is_stale"):
		await physics_frame
	_world.tick(0.1)


func _take() -> Array[String]:
	var heard := _heard.duplicate()
	_heard.clear()
	return heard


func _expect_error(words: String) -> void:
	var all := "\n".join(_errors.all)
	_expect(words if words in all else all, words)
	_errors.all.clear()


func _expect(found: Variant, wanted: Variant) -> void:
	if typeof(found) != typeof(wanted) or found != wanted:
		_failures += 1
		print("FAILED: expected %s, and found %s" % [wanted, found])
