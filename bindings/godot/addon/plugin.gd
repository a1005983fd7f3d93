@tool
extends EditorPlugin
## Imports scripts, and imports them again when a file that they include changes.

const Importer := preload("importer.gd")
const Exporter := preload("exporter.gd")
const SECONDS_BETWEEN_LOOKS := 1.0

var _importer := Importer.new()
var _exporter := Exporter.new()
var _timer := Timer.new()
var _paths := PackedStringArray()


func _init() -> void:
	_timer.wait_time = SECONDS_BETWEEN_LOOKS
	_timer.autostart = true
	_timer.timeout.connect(_refresh)
	add_child(_timer)
	_exporter.refresh = _refresh_all


func _enter_tree() -> void:
	add_import_plugin(_importer)
	add_export_plugin(_exporter)
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(_list)


func _exit_tree() -> void:
	EditorInterface.get_resource_filesystem().filesystem_changed.disconnect(_list)
	remove_export_plugin(_exporter)
	remove_import_plugin(_importer)


## Godot knows nothing of includes, so it would go on with a build that is out of date.
func _refresh() -> void:
	var files := EditorInterface.get_resource_filesystem()
	var stale := Array(_paths).filter(_is_stale)
	if not stale.is_empty() and not files.is_scanning():
		_timer.paused = true
		files.reimport_files(stale)
		_timer.paused = false


func _refresh_all() -> void:
	_list()
	_refresh()


func _is_stale(path: String) -> bool:
	if not ResourceLoader.exists(path):
		return false
	var scripts := ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE) as LoiterScripts
	return scripts != null and scripts.call("is_stale")


func _list() -> void:
	_paths.clear()
	var root := EditorInterface.get_resource_filesystem().get_filesystem()
	var folders: Array[EditorFileSystemDirectory] = [root]
	while not folders.is_empty():
		var folder: EditorFileSystemDirectory = folders.pop_back()
		for index in folder.get_subdir_count():
			folders.append(folder.get_subdir(index))
		for index in folder.get_file_count():
			if folder.get_file_type(index) == "LoiterScripts":
				_paths.append(folder.get_file_path(index))
