# Crates that go round. The space bar, or BUG=1 from second 3 to 4, loses their texture.
# With SECONDS set, it quits after that long.
extends Node2D

var time = 0.0


func _ready():
	get_node("/root/Glitchwatch").connect("bug_found", self, "on_bug_found")


func on_bug_found(event):
	print("bug at %.1f s: %s" % [event.start_time, event.look])


func _process(delta):
	time += delta
	update()
	if OS.get_environment("SECONDS") != "" and time > float(OS.get_environment("SECONDS")):
		print("scored %d frames" % get_node("/root/Glitchwatch").scored)
		get_tree().quit()


func _draw():
	var bug = Input.is_key_pressed(KEY_SPACE) or (OS.get_environment("BUG") == "1" and int(time) == 3)
	for row in 12:
		draw_rect(Rect2(0, 20 * row, 320, 20), Color(0.2, 0.25 + 0.02 * row, 0.4))
	for crate in 3:
		var corner = Vector2(120, 80) + Vector2(75, 0).rotated(time + crate * TAU / 3)
		for plank in 8:
			var wood = Color(0.55, 0.35, 0.15).darkened(0.4 * (plank % 2))
			draw_rect(Rect2(corner + Vector2(10 * plank, 0), Vector2(10, 80)), Color(1, 1, 1) if bug else wood)
