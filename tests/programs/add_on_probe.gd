# Runs the add-on until it has a score, or an error that holds UNTIL, and prints which. It writes the
# file "drawn" after 20 frames.
extends SceneTree

const Screen = preload("res://addons/glitchwatch/screen.gd")

var frames = 0


func _initialize():
	Engine.target_fps = 10
	var image = Image.new()
	image.create(1, 1, false, Image.FORMAT_RGBAH)
	image.fill(Color(0.216, 0.051, 3.0))
	print("linear ", Array(Screen.prepare(image, true, 64).bytes))


func _idle(_delta):
	frames += 1
	if frames == 20:
		File.new().open("res://drawn", File.WRITE)
	var add_on = root.get_node("Glitchwatch")
	var done = add_on.scored > 0 or OS.get_environment("UNTIL") in add_on.error
	if done:
		print("scored" if add_on.scored > 0 else add_on.error)
		quit()
