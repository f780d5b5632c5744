# A hero walks round a lamplit courtyard. All that moves is a function of the frame's number.
extends Spatial

const CURTAIN_TICKS = 2

var scene = read("scene.json")
var ticks = -CURTAIN_TICKS
var yard = preload("yard.gd").new(scene.level, int(scene.seed) * 8 + int(scene.take))
var hud = preload("hud.gd").new(read("texts.json"))
var hero = preload("walker.gd").new(Color(0.8, 0.25, 0.2))
var guards = []
var camera = Camera.new()
var phases = []


static func read(name: String):
	var file = File.new()
	file.open("res://" + name, File.READ)
	return parse_json(file.get_as_text())


func _ready() -> void:
	var rng = RandomNumberGenerator.new()
	rng.seed = int(scene.seed)
	for _i in 4:
		phases.append(rng.randf() * TAU)
	for _i in 3:
		guards.append(preload("walker.gd").new(Color(0.25, 0.4, 0.8)))
	camera.far = 45
	for node in [yard, hud, hero, camera] + guards:
		add_child(node)


func route(seconds: float) -> Vector3:
	var angle = phases[0] + seconds * 0.25 * sign(phases[3] - PI)
	return Vector3(cos(angle), 0, sin(angle)) * (7.5 + 1.5 * sin(seconds * 0.4 + phases[1]))


func _process(_passed: float) -> void:
	var now = max(ticks, 0) / scene.ticks
	hero.walk(route(now), route(now + 0.1), now)
	for i in guards.size():
		var post = Vector3(4.5, 0, 0).rotated(Vector3.UP, phases[2] + i * TAU / 3 + now * 0.3)
		guards[i].walk(post, post.rotated(Vector3.UP, 0.1), now + i)
	var behind = (route(now - 1) - route(now)).normalized() * 3.6
	behind = behind.rotated(Vector3.UP, 0.7 * sin(now * 0.45 + phases[2]))
	var eye = route(now) + Vector3(0, 1.6, 0)
	camera.look_at_from_position(eye + behind + Vector3(0, 0.9, 0), eye, Vector3.UP)
	yard.show_moment(now)
	hud.show_moment(now, route(now), phases[1])
	hud.curtain.visible = ticks < 0
	ticks += 1
