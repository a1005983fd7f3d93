@tool
extends EditorImportPlugin
## Compiles a script, or all that a `.scripts` file lists.


func _get_importer_name() -> String:
	return "loiter.scripts"


func _get_visible_name() -> String:
	return "Loiter Scripts"


func _get_recognized_extensions() -> PackedStringArray:
	return ["scripts", "loiter", "rules", "xlsx", "xlsm", "xls", "ods", "tsv", "csv"]


## It is below Godot's own, so a CSV stays a translation unless it is told otherwise.
func _get_priority() -> float:
	return 0.5


func _get_save_extension() -> String:
	return "res"


func _get_resource_type() -> String:
	return "LoiterScripts"


func _get_preset_count() -> int:
	return 0


func _get_import_order() -> int:
	return IMPORT_ORDER_DEFAULT


func _get_import_options(_path: String, _preset: int) -> Array[Dictionary]:
	return []


func _can_import_threaded() -> bool:
	return false


## A file with mistakes is imported too. The scenes that use it then still open, and show them.
func _import(
	source: String,
	save_path: String,
	_options: Dictionary,
	_variants: Array[String],
	_generated: Array[String]
) -> Error:
	var scripts := LoiterScripts.new()
	scripts.call("compile", source)
	return ResourceSaver.save(scripts, save_path + ".res")
