# One call of Watch: as much of gRPC over plain HTTP/2 as that needs. Nothing in it waits.

const Wire = preload("wire.gd")
enum { DATA = 0, HEADERS = 1, RESET = 3, SETTINGS = 4, PING = 6, WINDOW_UPDATE = 8 }
const LARGEST_PAYLOAD = 16384
const PADDED = 8
# After so long a silence the server is pinged. It has as long to answer that, or to open the stream.
const PATIENCE_SECONDS = 10.0
# HPACK's static table, from its eighth entry.
const STATUSES = ["200", "204", "206", "304", "400", "404", "500"]

# Why it has ended, once it has.
var error = ""

var _socket = StreamPeerTCP.new()
var _frames_out = _queue()
var _frames_in = _queue()
var _messages_out = _queue()
var _messages_in = _queue()
var _first_window = 65535
var _windows = [65535, 65535]  # Of the connection, and of the call.
var _opened = false
var _pinged = false
var _waited = 0.0


# `address` is in numbers, for a name would be looked up on the spot. `authority` is HOST:PORT.
func _init(address, port, authority, token):
	if _socket.connect_to_host(address, port) != OK:
		error = "no server answers"
	_add(_frames_out, Wire.utf8("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"))
	_frame(SETTINGS, 0, 0, Wire.utf8(""))
	var headers = {
		":method": "POST",
		":scheme": "http",
		":path": "/glitchwatch.v1.WatchService/Watch",
		":authority": authority,
		"content-type": "application/grpc",
		"te": "trailers",
	}
	if token != "":
		headers["authorization"] = "Bearer " + token
	var block = _queue()
	for key in headers:
		block.put_u8(0)
		for word in [Wire.utf8(key), Wire.utf8(headers[key])]:
			block.put_u8(int(min(word.size(), 127)))
			if word.size() >= 127:
				block.put_u8((word.size() - 127) & 127 | 128)
				block.put_u8((word.size() - 127) >> 7)
			block.put_data(word)
	_frame(HEADERS, 4, 1, block.data_array)


func unsent():
	return _messages_out.get_available_bytes() + _frames_out.get_available_bytes()


func send(message):
	var head = _queue()
	head.put_u8(0)
	head.put_u32(message.size())
	_add(_messages_out, head.data_array + message)


# Moves bytes both ways, and returns the messages that have come. `seconds` have passed.
func pump(seconds):
	_waited += seconds
	if _socket.has_method("poll"):
		_socket.call("poll")
	var status = _socket.get_status()
	if status == StreamPeerTCP.STATUS_CONNECTED:
		_read()
		_write()
	elif status != StreamPeerTCP.STATUS_CONNECTING and error == "":
		error = "no server answers"
	var messages = []
	while _holds(_messages_in, 5, 1):
		_opened = true
		_messages_in.get_u8()
		messages.append(Wire.take(_messages_in, _messages_in.get_u32()))
	if _waited > PATIENCE_SECONDS and error == "":
		if _pinged or not _opened:
			error = "the server does not answer"
		else:
			_frame(PING, 0, 0, Wire.utf8("watching"))
			_pinged = true
			_waited = 0.0
	return messages


func _write():
	while _messages_out.get_available_bytes() > 0 and _windows.min() > 0:
		var count = [_messages_out.get_available_bytes(), _windows.min(), LARGEST_PAYLOAD].min()
		_frame(DATA, 0, 1, Wire.take(_messages_out, count))
		_windows = [_windows[0] - count, _windows[1] - count]
	var start = _frames_out.get_position()
	if _frames_out.get_available_bytes() > 0:
		var sent = _socket.put_partial_data(Wire.take(_frames_out, _frames_out.get_available_bytes()))
		_frames_out.seek(start + sent[1])


func _read():
	_add(_frames_in, Wire.take(_socket, _socket.get_available_bytes()))
	while error == "" and _frames_in.get_available_bytes() >= 9:
		if _length(_frames_in, 0) > LARGEST_PAYLOAD:
			error = "what answers does not speak HTTP/2 without TLS"
		if not _holds(_frames_in, 9, 0):
			return
		if _opened:
			_pinged = false
			_waited = 0.0
		var head = _frames_in.get_u32()
		var flags = _frames_in.get_u8()
		var stream = _frames_in.get_u32() & 1
		var payload = _queue()
		payload.data_array = Wire.take(_frames_in, head >> 8)
		_take_frame(head & 255, flags, stream, payload)


func _take_frame(type, flags, stream, payload):
	if type == DATA and payload.get_size() > 0:
		var padding = payload.get_u8() if flags & PADDED else 0
		_add(_messages_in, Wire.take(payload, payload.get_available_bytes() - padding))
		var used = _queue()
		used.put_u32(payload.get_size())
		_frame(WINDOW_UPDATE, 0, 0, used.data_array)
		_frame(WINDOW_UPDATE, 0, 1, used.data_array)
	elif type == SETTINGS and flags == 0:
		while payload.get_available_bytes() >= 6:
			var setting = [payload.get_u16(), payload.get_u32()]
			if setting[0] == 4:
				_windows[1] += setting[1] - _first_window
				_first_window = setting[1]
		_frame(SETTINGS, 1, 0, Wire.utf8(""))
	elif type == PING and flags == 0:
		_frame(PING, 1, 0, payload.data_array)
	elif type == WINDOW_UPDATE:
		_windows[stream] += payload.get_u32()
	elif type == HEADERS and not _opened and not _status(payload) in ["", "200"]:
		error = "a proxy answers with HTTP %s" % _status(payload)
	elif type == RESET or (type == HEADERS and flags & 1):
		error = "the server ended the stream; its log says why"


# It comes first: as an entry of the static table, or as its name's entry and three digits. Empty for
# any other form.
static func _status(headers):
	headers.seek(0)
	var first = 0x20  # An empty dynamic table, which may come before it.
	while first == 0x20 and headers.get_available_bytes() > 0:
		first = headers.get_u8()
	if first >= 0x88 and first < 0x88 + STATUSES.size():
		return STATUSES[first - 0x88]
	if (first & 0xAF) == 0x08 and headers.get_available_bytes() >= 4 and headers.get_u8() == 3:
		return Wire.take(headers, 3).get_string_from_ascii()
	return ""


func _frame(type, flags, stream, payload):
	var head = _queue()
	head.put_u32(payload.size() << 8 | type)
	head.put_u8(flags)
	head.put_u32(stream)
	_add(_frames_out, head.data_array + payload)


# A queue is a buffer that is read from its position on.
static func _queue():
	var buffer = StreamPeerBuffer.new()
	buffer.big_endian = true
	return buffer


static func _add(queue, bytes):
	queue.data_array = Wire.take(queue, queue.get_available_bytes()) + bytes
	queue.seek(0)


# Whether it holds a whole head and its payload.
static func _holds(queue, head_size, length_offset):
	var available = queue.get_available_bytes()
	return available >= head_size and available >= head_size + _length(queue, length_offset)


# Three bytes of length end at the head's third byte in a frame, and four at the fifth in a message.
static func _length(queue, length_offset):
	var start = queue.get_position()
	queue.seek(start + length_offset)
	var length = queue.get_u32() >> (8 if length_offset == 0 else 0)
	queue.seek(start)
	return length
