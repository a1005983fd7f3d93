@tool
extends EditorExportPlugin
## Sees to it that a game is exported with its scripts as they are now, and reports their mistakes.

var refresh: Callable


func _get_name() -> String:
	return "Loiter"


func _export_begin(
	_features: PackedStringArray, _is_debug: bool, _path: String, _flags: int
) -> void:
	refresh.call()


func _export_file(path: String, type: String, _features: PackedStringArray) -> void:
	if type != "LoiterScripts":
		return
	var scripts := ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE) as LoiterScripts
	for error in scripts.errors:
		var severity := EditorExportPlatform.EXPORT_MESSAGE_ERROR
		get_export_platform().add_message(severity, "Loiter", error)
