-- A valley with huts and villagers, and a camera that walks through it.
local here = minetest.get_modpath("valley")
local function read(name) return minetest.parse_json(io.open(here .. "/" .. name):read("*a")) end
local scene, texts = read("scene.json"), read("../../../texts.json")
local land = dofile(here .. "/land.lua")(scene.level)
local BOX_WIDTH, SETTLING_STEPS = 440, 24

local rng, phase = PcgRandom(scene.seed), {}
for i = 1, 5 do phase[i] = rng:next(0, 6283) / 1000 end
local way = scene.seed % 2 * 2 - 1

local function walk(player, seconds)
  local angle = phase[1] + way * seconds * 0.22
  local radius = 11 + 2.5 * math.sin(seconds * 0.37 + phase[2])
  local x, z = radius * math.cos(angle), radius * math.sin(angle)
  local glance = 1.1 * math.sin(seconds * 0.5 + phase[3]) + 0.2 * math.sin(seconds * 1.3 + phase[4])
  player:set_pos(land.centre + vector.new(x, land.height(x, z) + 1.2, z))
  player:set_look_horizontal(angle + (1 - way) * math.pi / 2 + glance)
  player:set_look_vertical(0.1 + 0.12 * math.sin(seconds * 0.7 + phase[5]))
end

minetest.register_entity("valley:villager", {initial_properties = {
  visual = "mesh", mesh = "character.b3d", textures = {"character.png"}, static_save = false,
  visual_size = {x = 1.3, y = 1.3}, pointable = false,
}})

local function add_villagers()
  for i = 1, 10 do
    local radius = i % 2 == 0 and 6.5 or 15.5
    local x, z = radius * math.cos(i * 0.63), radius * math.sin(i * 0.63)
    local at = land.centre + vector.new(x, math.floor(land.height(x, z)) + 0.5, z)
    local villager = minetest.add_entity(at, "valley:villager")
    villager:set_yaw(i * 0.63 + i % 2 * math.pi - math.pi / 2)
    villager:set_animation({x = 81, y = 160}, 0)
  end
end

local function add_drizzle(player)
  minetest.add_particlespawner({
    amount = 12, time = 0, attached = player, texture = "default_snowball.png", size = 0.4,
    minpos = {x = -6, y = 4, z = -6}, maxpos = {x = 6, y = 6, z = 6}, exptime = 3,
    minvel = {x = -0.4, y = -2.5, z = -0.4}, maxvel = {x = 0.4, y = -1.5, z = 0.4},
  })
end

local function fill(colour) return "[combine:1x1^[noalpha^[colorize:" .. colour .. ":255" end

local curtain, quest, steps, seconds
minetest.register_on_joinplayer(function(player)
  curtain = player:hud_add({hud_elem_type = "image", text = fill("#ff00ff"), z_index = 1000,
    position = {x = 0.5, y = 0.5}, scale = {x = -100, y = -100}})
  player:hud_add({hud_elem_type = "image", text = fill("#202838"), scale = {x = BOX_WIDTH, y = 52},
    position = {x = 0, y = 0}, offset = {x = 16, y = 16}, alignment = {x = 1, y = 1}})
  quest = player:hud_add({hud_elem_type = "text", text = texts[1][2], number = 0xFFE890, z_index = 1,
    position = {x = 0, y = 0}, offset = {x = 28, y = 42}, alignment = {x = 1, y = 0}})
  player:hud_set_flags({healthbar = true, hotbar = true, wielditem = true})
  player:set_physics_override({gravity = 0, speed = 0})
  player:set_properties({pointable = false, is_visible = false})
  player:get_inventory():set_list("main",
    {"default:sword_bronze", "default:shovel_steel", "default:torch 9", "default:wood 31"})
  -- The usual sky takes on its colour slowly, so that it would tell how long the loading took.
  player:set_sky({type = "plain", base_color = land.sky})
  player:override_day_night_ratio(land.daylight)
  walk(player, 0)
  minetest.emerge_area(land.centre, land.centre, function()
    steps = 0
  end)
end)

local function load(player)
  steps = steps + 1
  if steps == 1 then
    for x = -2, 2 do for y = -1, 1 do for z = -2, 2 do
      player:send_mapblock(vector.new(x, y, z))
    end end end
    add_villagers()
    if scene.weather then add_drizzle(player) end
  elseif steps == SETTLING_STEPS then
    player:hud_remove(curtain)
    seconds = 0
  end
end

minetest.register_globalstep(function(passed)
  local player = minetest.get_connected_players()[1]
  if not (player and steps) then return end
  if not seconds then return load(player) end
  seconds = seconds + passed
  -- In whole ticks, so that every play has the same poses.
  local now = math.round(seconds * scene.ticks) / scene.ticks
  walk(player, now)
  player:hud_change(quest, "text", texts[math.floor(now / 4) % #texts + 1][2])
end)
