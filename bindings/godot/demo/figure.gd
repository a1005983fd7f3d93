class_name Figure
extends Node3D
## Someone's looks: a coat, a head, a caption for what they do, and a bubble for what they say.

@onready var _bubble: Label = $Bubble


func _process(_delta: float) -> void:
	var camera := get_viewport().get_camera_3d()
	var above := global_position + Vector3.UP * 2.9
	_bubble.visible = is_visible_in_tree() and not _bubble.text.is_empty()
	if _bubble.visible:
		_bubble.reset_size()
		_bubble.position = camera.unproject_position(above) - Vector2(0, _bubble.size.y)


func dress(colour: Color) -> void:
	$Coat.material_override = Scenery.paint(colour)


func show_action(caption: String, words := "") -> void:
	$Caption.text = caption.replace("_", " ")
	_bubble.text = words
