# Add this script as an autoload. It sends what the game shows to a glitchwatch server, and does
# nothing unless `server` is set, as it is by the variable GLITCHWATCH_SERVER.
extends Node

# With a dictionary of inspector, look, category, first_frame, last_frame, start_time and severity.
signal bug_found(event)

const Call = preload("call.gd")
const Lookup = preload("lookup.gd")
const Screen = preload("screen.gd")
const Wire = preload("wire.gd")
const FIRST_PAUSE_SECONDS = 0.25
const LONGEST_PAUSE_SECONDS = 8.0
const MOST_UNSENT = 4 << 20
const LONGEST_LINE = 1000
const MOST_WAITING_LINES = 1000
const MOST_LINES_IN_A_FRAME = 16

var server = OS.get_environment("GLITCHWATCH_SERVER")  # HOST:PORT
var token = OS.get_environment("GLITCHWATCH_TOKEN")
# The add-on has no TLS, so the token goes to another machine only with this.
var allow_token_without_tls = OS.get_environment("GLITCHWATCH_ALLOW_TOKEN_WITHOUT_TLS") == "1"
var model = ""
var tags = {}
var context = {}  # Goes with each frame, such as {"level": "docks"}.
var loading = false

var scored = 0
var dropped = 0
var error = ""  # Why it is not connected.

var _lookup = null
var _call = null
var _opened = null  # The fields of the server's model.
var _time = 0.0
var _ticks = 0
var _pause_left = 0.0
var _failures = 0
var _random = RandomNumberGenerator.new()  # The game's own numbers stay as they would be.
var _due_at = 0.0
var _index = 0
var _lines = []


# The next frame does not follow from the last.
func cut():
	if _opened != null:
		_call.send(Wire.new().text(3, "").bytes())


# A line that the game has logged. It goes with the next frame.
func log_line(line):
	if _lines.size() < MOST_WAITING_LINES:
		_lines.append(line.left(LONGEST_LINE))


# A named screenshot. With a server, it is what was drawn last, and this returns false if it was
# dropped. Without one, it is for `glitchwatch watch`, which waits for the screen to settle.
func shot(shot_name):
	if server == "":
		print("GLITCHWATCH SHOT ", shot_name)
	elif _opened == null:
		return false
	else:
		_call.send(Wire.new().data(4, Wire.new().text(1, shot_name).data(2, _picture(INF)).bytes()).bytes())
	return true


func _process(delta):
	_time += delta
	var seconds = _real_seconds()
	_pause_left -= seconds
	if _call == null and server != "" and _pause_left <= 0:
		_join()
	if _call == null:
		return
	if _opened != null and _time >= _due_at:
		var interval = 1.0 / _opened.get(8, 30.0)
		_due_at = max(_due_at + interval, _time + interval / 2) - 1e-4
		_send_frame()
	for message in _call.pump(seconds):
		_take(Wire.parse(message))
	if _call.error != "":
		_give_up(_call.error)


func _exit_tree():
	if _lookup != null:
		_lookup.finish()


# Since the last frame, whatever the game's time scale. A game that stood still was not listening, so
# that does not count against the server.
func _real_seconds():
	var clock = Engine.get_singleton("Time") if Engine.has_singleton("Time") else OS
	var before = _ticks
	_ticks = clock.call("get_ticks_msec")
	return min((_ticks - before) / 1000.0, 1.0)


func _give_up(cause):
	if cause != error:
		push_warning("glitchwatch: %s: %s" % [server, cause])
	error = cause
	_call = null
	_opened = null
	_random.randomize()
	var pause = min(FIRST_PAUSE_SECONDS * pow(2, _failures), LONGEST_PAUSE_SECONDS)
	_pause_left = pause * _random.randf_range(0.5, 1.0)
	_failures += 1


func _join():
	var colon = server.rfind(":")
	var port = server.substr(colon + 1).to_int()
	if colon <= 0 or port <= 0 or "/" in server:
		_give_up("the address is not HOST:PORT; the add-on has no TLS")
		return
	var host = server.substr(0, colon).trim_prefix("[").trim_suffix("]")
	var local = host in ["localhost", "::1"] or (host.begins_with("127.") and host.is_valid_ip_address())
	if token != "" and not local and not allow_token_without_tls:
		_give_up("with no TLS, the token would cross the network in the clear; on a trusted network, set GLITCHWATCH_ALLOW_TOKEN_WITHOUT_TLS=1")
		return
	if _lookup == null:
		# A name such as localhost may have an IPv6 address at which nothing listens.
		_lookup = Lookup.new(host, IP.TYPE_IPV4 if _failures % 2 else IP.TYPE_ANY)
	var address = _lookup.address()
	if address == null:
		return
	_lookup = null
	if address == "":
		_give_up("the address cannot be looked up")
		return
	_call = Call.new(address, port, server, token)
	var title = ProjectSettings.get_setting("application/config/name")
	_call.send(Wire.new().data(1, Wire.new().text(1, model).text(2, title).pairs(3, tags).bytes()).bytes())


# An Image of the screen, with enough pixels for a model of that width.
func _picture(model_width):
	var shown = Screen.read(get_viewport(), model_width)
	var picture = Wire.new().whole(2, shown.width).whole(3, shown.height).whole(4, 2)
	return picture.whole(6, 1 if Screen.is_top_down(get_viewport()) else 2).data(7, shown.bytes).bytes()


func _send_frame():
	_index += 1
	if _call.unsent() > MOST_UNSENT:
		dropped += 1
		return
	var frame = Wire.new().whole(1, _index - 1).real(2, _time).data(4, _picture(_opened.get(4, 128)))
	for _line in min(_lines.size(), MOST_LINES_IN_A_FRAME):
		frame.text(8, _lines.pop_front())
	_call.send(Wire.new().data(2, frame.pairs(5, context).whole(6, int(loading)).bytes()).bytes())


func _take(reply):
	if reply.has(1):
		_opened = Wire.parse(Wire.parse(reply[1])[1])
		error = ""
	elif reply.has(2):
		scored += 1
		_failures = 0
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
