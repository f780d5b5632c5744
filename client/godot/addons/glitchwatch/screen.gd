# What a viewport shows, as the player sees it.


# Whether its first row is the top one.
static func is_top_down(viewport):
	return viewport.get_texture().has_method("get_image")


static func read(viewport, model_width):
	var image = viewport.get_texture().call("get_image" if is_top_down(viewport) else "get_data")
	return prepare(image, _is_linear(viewport), model_width)


# To sRGB in three bytes a pixel, halved for as long as that leaves twice the model's width.
static func prepare(image, linear, model_width):
	image.convert(Image.FORMAT_RGB8)
	var encodes = image.has_method("linear_to_srgb")
	if linear and encodes:
		image.call("linear_to_srgb")
	while image.get_width() >= 4 * model_width:
		image.shrink_x2()
	var bytes = image.get_data()
	if linear and not encodes:
		# Slow in a script, so it is left until there are few pixels.
		var curve = []
		for level in 256:
			var light = level / 255.0
			var shown = 12.92 * light if light < 0.0031308 else 1.055 * pow(light, 1 / 2.4) - 0.055
			curve.append(int(round(255 * shown)))
		for at in bytes.size():
			bytes[at] = curve[bytes[at]]
	return {"width": image.get_width(), "height": image.get_height(), "bytes": bytes}


# With HDR 2D, Godot 4 draws in linear light, except with the Compatibility renderer, which is the
# one that has no rendering device.
static func _is_linear(viewport):
	if not viewport.get("use_hdr_2d"):
		return false
	return Engine.get_singleton("RenderingServer").call("get_rendering_device") != null
