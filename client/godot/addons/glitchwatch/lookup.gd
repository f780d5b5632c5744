# Finds a host's address without making the game wait.

var _host
var _type
var _item = -1
var _thread = null
var _address = null


func _init(host, type):
	_host = host
	_type = type
	if host.is_valid_ip_address():
		_address = host
	elif Engine.get_version_info().major >= 4:
		IP.clear_cache(host)
		_item = IP.resolve_hostname_queue_item(host, type)
		if _item == IP.RESOLVER_INVALID_ID:
			_address = ""
	else:
		# In some versions of Godot 3, asking how a queued name is getting on waits for it.
		_thread = Thread.new()
		_thread.call("start", self, "_resolve")


# Null until it is known, and empty if there is none.
func address():
	if _item >= 0 and IP.get_resolve_item_status(_item) != IP.RESOLVER_STATUS_WAITING:
		_address = IP.get_resolve_item_address(_item)
	if _address != null:
		finish()
	return _address


# Call before dropping it. It waits for a thread that is still at work.
func finish():
	if _item >= 0:
		IP.erase_resolve_item(_item)
	if _thread != null:
		_thread.wait_to_finish()
	_item = -1
	_thread = null


func _resolve(_unused):
	IP.clear_cache(_host)
	_address = IP.resolve_hostname(_host, _type)
