# The courtyard: its stonework, sun, fog, lamps, banners and embers.
extends Spatial

const LEVELS = {
	"keep": {"sky": "c08868", "sun": "ffd8a0", "stone": "d8c8b0", "pillars": 10, "floor": "tiles"},
	"cloister": {"sky": "7898b8", "sun": "fff8e8", "stone": "b8c0b0", "pillars": 14, "floor": "tiles"},
	"crypt": {"sky": "283050", "sun": "90a8ff", "stone": "9890b8", "pillars": 7, "floor": "cracks"},
}
const LAMP = Color(1.0, 0.75, 0.4)

var cloth = ShaderMaterial.new()
var embers = []
var look


func _init(level: String, weather: int) -> void:
	look = LEVELS[level]
	light()
	var paving = CubeMesh.new()
	paving.size = Vector3(40, 1, 40)
	put(paving, Vector3(0, -0.5, 0), stone(look.floor, Vector2(30, 20)))
	var wall = CubeMesh.new()
	wall.size = Vector3(15, 5, 1)
	for i in 8:
		var at = Vector3(0, 2.5, 17).rotated(Vector3.UP, i * TAU / 8)
		put(wall, at, stone("bricks", Vector2(15, 4))).rotation.y = i * TAU / 8
	put(column(1.6, 1.0), Vector3(0, 0.5, 0), stone("bricks", Vector2(5, 1)))
	put(column(0.5, 5.0), Vector3(0, 2.5, 0), stone("cracks", Vector2(2, 4)))
	cloth.shader = load("res://banner.shader")
	for i in int(look.pillars):
		add_pillar(i * TAU / look.pillars, i % 2 == 0)
	var rng = RandomNumberGenerator.new()
	rng.seed = weather
	for _i in 24:
		var start = Vector3(rng.randf_range(-10, 10), rng.randf() * 5, rng.randf_range(-10, 10))
		embers.append([put(ball(0.03), start, glowing()), start])


func light() -> void:
	var world = WorldEnvironment.new()
	var air = Environment.new()
	air.background_mode = Environment.BG_COLOR
	air.background_color = Color(look.sky)
	air.ambient_light_color = Color(look.sky).lightened(0.3)
	air.ambient_light_energy = 0.55
	air.fog_enabled = true
	air.fog_color = Color(look.sky)
	air.fog_depth_begin = 4
	air.fog_depth_end = 34
	world.environment = air
	var sun = DirectionalLight.new()
	sun.light_color = Color(look.sun)
	sun.light_energy = 0.7
	sun.rotation_degrees = Vector3(-35, look.pillars * 40, 0)
	sun.shadow_enabled = true
	sun.shadow_bias = 0.25
	sun.directional_shadow_mode = DirectionalLight.SHADOW_ORTHOGONAL
	sun.directional_shadow_max_distance = 20
	add_child(world)
	add_child(sun)


func add_pillar(angle: float, has_lamp: bool) -> void:
	var foot = Vector3(0, 0, 13.5).rotated(Vector3.UP, angle)
	put(column(0.55, 4.0), foot + Vector3(0, 2, 0), stone("cracks", Vector2(2, 3)))
	if has_lamp:
		put(ball(0.45), foot + Vector3(0, 4.4, 0), glowing())
		return
	var banner = PlaneMesh.new()
	banner.size = Vector2(1.5, 2.6)
	banner.subdivide_depth = 6
	put(banner, foot * 0.94 + Vector3(0, 2.6, 0), cloth).rotation = Vector3(PI / 2, angle, 0)


func put(mesh: Mesh, at: Vector3, material: Material) -> MeshInstance:
	var node = MeshInstance.new()
	node.mesh = mesh
	node.translation = at
	node.material_override = material
	add_child(node)
	return node


static func column(radius: float, height: float) -> Mesh:
	var mesh = CylinderMesh.new()
	mesh.top_radius = radius
	mesh.bottom_radius = radius
	mesh.height = height
	mesh.radial_segments = 10
	mesh.rings = 0
	return mesh


static func ball(radius: float) -> Mesh:
	var mesh = SphereMesh.new()
	mesh.radius = radius
	mesh.height = 2 * radius
	mesh.radial_segments = 8
	mesh.rings = 4
	return mesh


static func glowing() -> Material:
	var material = SpatialMaterial.new()
	material.flags_unshaded = true
	material.albedo_color = LAMP * 1.3
	return material


func stone(name: String, repeats: Vector2) -> Material:
	var material = SpatialMaterial.new()
	var image = Image.new()
	if image.load(ProjectSettings.globalize_path("res://%s.png" % name)) == OK:
		material.albedo_texture = ImageTexture.new()
		material.albedo_texture.create_from_image(image)
	material.albedo_color = Color(look.stone)
	material.uv1_scale = Vector3(repeats.x, repeats.y, 1)
	return material


func show_moment(seconds: float) -> void:
	cloth.set_shader_param("seconds", seconds)
	for ember in embers:
		var start = ember[1]
		ember[0].translation = Vector3(start.x + sin(seconds + start.z), fmod(start.y + seconds * 0.6, 5), start.z)
