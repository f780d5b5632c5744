# What lies over the scene: bloom, a health bar, a map and a line of text in its box.
extends CanvasLayer

const MAP = Rect2(342, 8, 50, 50)
const BOX = Rect2(90, 206, 220, 26)

var texts
var health = panel(Rect2(10, 10, 100, 9), Color("d03838"))
var marker = panel(Rect2(0, 0, 4, 4), Color.yellow)
var line = Label.new()
var curtain = panel(Rect2(0, 0, 400, 240), Color.magenta)


func _init(lines: Array) -> void:
	texts = lines
	var font = DynamicFont.new()
	font.font_data = load("res://font.ttf")
	font.size = 14
	line.add_font_override("font", font)
	line.rect_position = BOX.position + Vector2(6, 4)
	var bloom = panel(Rect2(0, 0, 400, 240), Color.white)
	bloom.material = ShaderMaterial.new()
	bloom.material.shader = load("res://bloom.shader")
	add_child(bloom)
	var bar = [panel(Rect2(8, 8, 104, 13), Color("301818")), health]
	var map = [panel(MAP, Color("d0204030")), marker]
	for node in bar + map + [panel(BOX, Color("181820")), line, curtain]:
		add_child(node)


static func panel(area: Rect2, colour: Color) -> ColorRect:
	var node = ColorRect.new()
	node.rect_position = area.position
	node.rect_size = area.size
	node.color = colour
	return node


func show_moment(seconds: float, hero: Vector3, phase: float) -> void:
	health.rect_size.x = round(70 + 30 * sin(floor(seconds / 2) * 0.9 + phase))
	marker.rect_position = MAP.position + MAP.size / 2 + Vector2(hero.x, hero.z) * 2
	line.text = texts[int(seconds / 4) % texts.size()][1]
