class_name Scenery
## Builds each place of boxes. What is solid is also what the paths are baked around.

const PLASTER := Color(0.9, 0.85, 0.74)
const WOOD := Color(0.5, 0.35, 0.22)
const TILES := Color(0.62, 0.27, 0.2)
const EARTH := Color(0.66, 0.58, 0.44)
## These have a post in place of a house.
const IN_THE_OPEN: Array[String] = ["well", "bridge", "fence", "square", "tea_garden", "pond"]


static func paint(colour: Color) -> Material:
	var material := StandardMaterial3D.new()
	material.albedo_color = colour
	return material


static func build(place: Node3D, radius: float) -> void:
	var yard := CylinderMesh.new()
	yard.top_radius = radius
	yard.bottom_radius = radius
	yard.height = 0.04
	_add(place, yard, Vector3.ZERO, EARTH)
	var board := Label3D.new()
	board.text = str(place.name).capitalize()
	board.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	board.pixel_size = 0.02
	board.position = Vector3(0, 4.4, -radius)
	place.add_child(board)
	if place.name == "inn":
		_inn(place, radius)
	elif place.name in IN_THE_OPEN:
		board.position = Vector3(0, 1.8, 0)
		block(place, Vector3(0.8, 0.9, 0.8), Vector3.ZERO, Color.GRAY)
	else:
		var roof := PrismMesh.new()
		roof.size = Vector3(5, 1.6, 3.8)
		block(place, Vector3(4.4, 2.2, 3.2), Vector3(0, 0, -radius - 1), PLASTER)
		_add(place, roof, Vector3(0, 3, -radius - 1), TILES)
		block(place, Vector3(0.9, 1.7, 0.1), Vector3(0, 0, 0.6 - radius), WOOD)


## It stands on the ground at that point.
static func block(parent: Node3D, size: Vector3, at: Vector3, colour: Color) -> void:
	var box := BoxMesh.new()
	box.size = size
	_add(parent, box, at + Vector3.UP * size.y / 2, colour).create_convex_collision()


## It has no roof and a low front, so that one can see in.
static func _inn(place: Node3D, half: float) -> void:
	var boards := BoxMesh.new()
	boards.size = Vector3(2 * half, 0.06, 2 * half)
	_add(place, boards, Vector3.ZERO, WOOD.lightened(0.25))
	block(place, Vector3(2 * half, 2.6, 0.3), Vector3(0, 0, -half), PLASTER)
	block(place, Vector3(5, 1, 0.7), Vector3(-1, 0, 1 - half), WOOD)
	for side: int in [-1, 1]:
		block(place, Vector3(0.3, 2.6, 2 * half), Vector3(side * half, 0, 0), PLASTER)
		block(
			place, Vector3(half - 1.5, 0.8, 0.3), Vector3(side * (half + 1.5) / 2, 0, half), PLASTER
		)
		block(place, Vector3(0.9, 0.8, 2.4), Vector3(side * (half - 0.7), 0, 1), WOOD)


static func _add(parent: Node3D, mesh: Mesh, at: Vector3, colour: Color) -> MeshInstance3D:
	var part := MeshInstance3D.new()
	part.mesh = mesh
	part.position = at
	part.material_override = paint(colour)
	parent.add_child(part)
	return part
