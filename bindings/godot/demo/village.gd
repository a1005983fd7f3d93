class_name Village
extends Node3D
## Sets the village up from the two sheets that its stage uses, and takes the player's keys.

const VILLAGER := preload("villager.tscn")
const SAVE := "user://village.save"
const KEYS := "Arrows: walk    E: greet    F5, F9: save, load    N: skip an hour"

## Each location and actor, by its name in the sheets.
var named: Dictionary[String, Node] = {}
var _term := RegEx.create_from_string(r"(\w+)(?:\(([^)]*)\))?(?: = ([\d.]+))?")

@onready var world: LoiterWorld = $World
@onready var player: Player = $Player


func _ready() -> void:
	var places := _rows("res://places.stage.csv")
	var people := _rows("res://people.stage.csv")
	places.map(_add_place)
	people.map(_add_person)
	for row: Dictionary in places + people:
		_raise(named[row.name], row.facts)
	$Places.bake_navigation_mesh(false)
	player.world = world
	player.inn = named.inn
	world.keep_out(player.actor)
	# The morning is lived through out of sight, so that there is something to see at once.
	world.set_time_of_day(0, 6)
	world.skip(375)
	if "--tour" in OS.get_cmdline_user_args():
		add_child(Tour.new())
	# Godot takes some frames to make the paths ready, and nobody can walk until then.
	while not _has_paths():
		await get_tree().physics_frame
	world.ticks_by_itself = true


func _process(_delta: float) -> void:
	var minutes := int(world.hour() * 60)
	$Clock.text = "%d:%02d    %s" % [floori(minutes / 60.0), minutes % 60, KEYS]


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	match event.keycode:
		KEY_E:
			for person: Villager in $People.get_children():
				if person.position.distance_to(player.position) < 2.5:
					world.raise(person.actor, "hailed", [player.actor])
		KEY_F5:
			FileAccess.open(SAVE, FileAccess.WRITE).store_buffer(world.save())
		KEY_F9:
			if FileAccess.file_exists(SAVE):
				world.restore(FileAccess.get_file_as_bytes(SAVE))
				player.take_part()
		KEY_N:
			world.skip(60)


func _has_paths() -> bool:
	var map := get_world_3d().navigation_map
	if NavigationServer3D.map_get_iteration_id(map) == 0:
		return false
	return NavigationServer3D.map_get_closest_point_owner(map, Vector3.ZERO).is_valid()


func _add_place(row: Dictionary) -> void:
	var place := Node3D.new()
	place.name = row.name
	place.position = Vector3(float(row.x), 0, -float(row.y))
	var location := LoiterLocation.new()
	location.scripts = ["open_inn" if row.scripts == "inn" else row.scripts]
	location.radius = float(row.radius)
	place.add_child(location, true)
	Scenery.build(place, location.radius)
	var kinds: Array[String] = []
	for entry: String in row.props.split(", ", false):
		for _each in maxi(entry.to_int(), 1):
			kinds.append(entry.split(" ")[-1])
	for index in kinds.size():
		var thing := Node3D.new()
		var prop := LoiterProp.new()
		prop.kind = kinds[index]
		thing.position = Vector3.FORWARD.rotated(Vector3.UP, TAU * index / kinds.size()) * 2.5
		thing.add_child(prop, true)
		Scenery.block(thing, Vector3(0.6, 0.5, 0.6), Vector3.ZERO, Scenery.WOOD)
		place.add_child(thing, true)
	$Places.add_child(place)
	named[row.name] = location


func _add_person(row: Dictionary) -> void:
	var person: Villager = VILLAGER.instantiate()
	person.name = row.name
	person.position = named[row.at].get_parent().position
	$People.add_child(person)
	person.actor.display_name = row.name.capitalize()
	person.actor.tags = row.tags.split(", ", false)
	named[row.name] = person.actor
	for fact: String in ["home", "job"]:
		if row[fact]:
			world.raise(person.actor, fact, [person.actor, named[row[fact]]])


## `facts` is a cell such as `stock(flour) = 3, craft(weaving)`.
func _raise(holder: Node, facts: String) -> void:
	for term in _term.search_all(facts):
		var words := Array(term.get_string(2).split(", ", false))
		var args := words.map(func(word: String) -> Variant: return named.get(word, word))
		if term.get_string(3):
			world.set_counter(holder, term.get_string(1), args, float(term.get_string(3)))
		else:
			world.raise(holder, term.get_string(1), args)


func _rows(path: String) -> Array[Dictionary]:
	var file := FileAccess.open(path, FileAccess.READ)
	var headings := file.get_csv_line()
	var rows: Array[Dictionary] = []
	while file.get_position() < file.get_length():
		var cells := file.get_csv_line()
		rows.append({})
		for index in headings.size():
			rows[-1][headings[index]] = cells[index]
	return rows
