# Add this script as an autoload. It sends what the game shows to a glitchwatch server, and does
# nothing unless `server` is set, as it is by the variable GLITCHWATCH_SERVER.
extends Node

# With a dictionary of inspector, look, category, first_frame, last_frame, start_time and severity.
signal bug_found(event)

const Call = preload("call.gd")
const Wire = preload("wire.gd")
const RETRY_SECONDS = 2.0
const MOST_UNSENT = 4 << 20

var server = OS.get_environment("GLITCHWATCH_SERVER")  # HOST:PORT
var token = OS.get_environment("GLITCHWATCH_TOKEN")
var model = ""
var tags = {}
var context = {}  # Goes with each frame, such as {"level": "docks"}.
var loading = false

var scored = 0
var dropped = 0

var _call = null
var _opened = null  # The fields of the server's model.
var _time = 0.0
var _retry_at = 0.0
var _due_at = 0.0
var _index = 0
var _last_error = ""


# The next frame does not follow from the last.
func cut():
	if _opened != null:
		_call.send(Wire.new().text(3, "").bytes())


func _process(delta):
	_time += delta
	if _call == null and server != "" and _time >= _retry_at:
		_join()
	if _call == null:
		return
	if _opened != null and _time >= _due_at:
		var interval = 1.0 / _opened.get(8, 30.0)
		_due_at = max(_due_at + interval, _time + interval / 2) - 1e-4
		_send_frame()
	for message in _call.pump():
		_take(Wire.parse(message))
	if _call.error != "":
		if _call.error != _last_error:
			push_warning("glitchwatch: %s: %s" % [server, _call.error])
		_last_error = _call.error
		_call = null
		_opened = null
		_retry_at = _time + RETRY_SECONDS


func _join():
	var colon = server.rfind(":")
	_call = Call.new(server.substr(0, colon), int(server.substr(colon + 1)), token)
	var title = ProjectSettings.get_setting("application/config/name")
	_call.send(Wire.new().data(1, Wire.new().text(1, model).text(2, title).pairs(3, tags).bytes()).bytes())


func _send_frame():
	_index += 1
	if _call.unsent() > MOST_UNSENT:
		dropped += 1
		return
	var texture = get_viewport().get_texture()
	var newer = texture.has_method("get_image")
	var image = texture.call("get_image" if newer else "get_data")
	image.convert(Image.FORMAT_RGB8)
	while image.get_width() >= 4 * _opened.get(4, 128):
		image.shrink_x2()
	var picture = Wire.new().whole(2, image.get_width()).whole(3, image.get_height()).whole(4, 2)
	picture.whole(6, 1 if newer else 2).data(7, image.get_data())
	var frame = Wire.new().whole(1, _index - 1).real(2, _time).data(4, picture.bytes())
	_call.send(Wire.new().data(2, frame.pairs(5, context).whole(6, int(loading)).bytes()).bytes())


func _take(reply):
	if reply.has(1):
		_opened = Wire.parse(Wire.parse(reply[1])[1])
	elif reply.has(2):
		scored += 1
	elif reply.has(4):
		var fields = Wire.parse(reply[4])
		var event = {
			"first_frame": fields.get(2, 0),
			"last_frame": fields.get(3, 0),
			"start_time": fields.get(4, 0.0),
			"severity": fields.get(16, 0.0),
		}
		for field in [[1, "inspector"], [14, "look"], [7, "category"]]:
			event[field[1]] = fields[field[0]].get_string_from_utf8() if fields.has(field[0]) else ""
		emit_signal("bug_found", event)
