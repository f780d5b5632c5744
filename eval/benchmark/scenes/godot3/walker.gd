# A figure of boxes, whose arms and legs swing.
extends Spatial

const SWING = 0.7

var limbs = []


func _init(coat: Color) -> void:
	add_child(block(Vector3(0.55, 0.7, 0.32), Vector3(0, 1.2, 0), coat))
	add_child(block(Vector3(0.32, 0.34, 0.32), Vector3(0, 1.75, 0), Color(0.9, 0.7, 0.55)))
	for joint in [Vector2(-0.15, 0.85), Vector2(0.15, 0.85), Vector2(0.37, 1.5), Vector2(-0.37, 1.5)]:
		var limb = Spatial.new()
		limb.translation = Vector3(joint.x, joint.y, 0)
		limb.add_child(block(Vector3(0.2, 0.8, 0.2), Vector3(0, -0.4, 0), coat.lightened(0.5)))
		limbs.append(limb)
		add_child(limb)


static func block(size: Vector3, at: Vector3, colour: Color) -> MeshInstance:
	var node = MeshInstance.new()
	node.mesh = CubeMesh.new()
	node.mesh.size = size
	node.translation = at
	node.material_override = SpatialMaterial.new()
	node.material_override.albedo_color = colour
	return node


func walk(at: Vector3, towards: Vector3, seconds: float) -> void:
	look_at_from_position(at, towards, Vector3.UP)
	for i in limbs.size():
		limbs[i].rotation.x = SWING * sin(seconds * 6 + i * PI)
