# As much of protobuf's wire format as watch.proto needs. Like the rest of the add-on, it keeps to
# what Godot 3 and Godot 4 have in common, and so names no type of array.

var _buffer = StreamPeerBuffer.new()


func bytes():
	return _buffer.data_array


func _varint(value):
	while value >= 128:
		_buffer.put_u8(value & 127 | 128)
		value >>= 7
	_buffer.put_u8(value)


func whole(field, value):
	_varint(field << 3)
	_varint(value)
	return self


func real(field, value):
	_varint(field << 3 | 1)
	_buffer.put_double(value)
	return self


func data(field, value):
	_varint(field << 3 | 2)
	_varint(value.size())
	if value.size() > 0:
		_buffer.put_data(value)
	return self


func text(field, value):
	return data(field, utf8(value))


func pairs(field, values):
	for key in values:
		data(field, get_script().new().text(1, key).text(2, values[key]).bytes())
	return self


static func utf8(value):
	var scratch = StreamPeerBuffer.new()
	scratch.put_utf8_string(str(value))
	scratch.seek(4)
	return take(scratch, scratch.get_available_bytes())


static func take(from, count):
	return from.get_data(count)[1] if count > 0 else StreamPeerBuffer.new().data_array


static func _read_varint(from):
	var value = 0
	for shift in range(0, 63, 7):
		var byte = from.get_u8()
		value |= (byte & 127) << shift
		if byte < 128:
			break
	return value


# A dictionary by field number, of whole numbers, doubles and bytes.
static func parse(message):
	var from = StreamPeerBuffer.new()
	from.data_array = message
	var fields = {}
	while from.get_available_bytes() > 0:
		var key = _read_varint(from)
		match key & 7:
			0:
				fields[key >> 3] = _read_varint(from)
			1:
				fields[key >> 3] = from.get_double()
			2:
				fields[key >> 3] = take(from, _read_varint(from))
			_:
				fields[key >> 3] = from.get_float()
	return fields
