-- The valley's levels. Each fills the one chunk of the map that lies around the origin.
local LEVELS = {
  meadow = {top = "dirt_with_grass", wall = "brick", trunk = "tree", leaves = "leaves",
    plant = "grass_4", daylight = 1, sky = "#8cbcf0"},
  forest = {top = "dirt_with_coniferous_litter", wall = "stonebrick", trunk = "pine_tree",
    leaves = "pine_needles", plant = "fern_2", daylight = 0.6, sky = "#687890"},
  dunes = {top = "desert_sand", wall = "sandstonebrick", trunk = "acacia_tree",
    leaves = "acacia_leaves", plant = "dry_shrub", daylight = 1, sky = "#e8c898"},
  tundra = {top = "snowblock", wall = "aspen_wood", trunk = "aspen_tree", leaves = "ice",
    plant = "dry_grass_3", daylight = 0.8, sky = "#c8d0dc"},
}
local CENTRE, REACH = vector.new(8, 0, 8), 39

local function add_hut(put, level, x, y, z)
  for dx = -2, 2 do for dz = -2, 2 do
    local sides = math.floor(math.abs(dx) / 2) + math.floor(math.abs(dz) / 2)
    for dy = -1, 4 do
      local window = dy == 2 and dx * dz == 0 and "glass"
      put(x + dx, y + dy, z + dz, sides == 2 and level.trunk or window or level.wall)
    end
  end end
  for tier = 0, 2 do for dx = tier - 3, 3 - tier do for dz = tier - 3, 3 - tier do
    put(x + dx, y + 5 + tier, z + dz, "wood")
  end end end
  for side = -3, 3, 6 do put(x + side, y + 4, z + side, "meselamp") end
end

local function add_tree(put, level, x, y, z)
  for dx = -2, 2 do for dy = -1, 2 do for dz = -2, 2 do
    if dx * dx + dy * dy + dz * dz < 7 then put(x + dx, y + 5 + dy, z + dz, level.leaves) end
  end end end
  for dy = 0, 5 do put(x, y + dy, z, level.trunk) end
end

return function(name)
  local level, shift = LEVELS[name], name:byte(1)
  local function height(x, z)
    local rim = math.max(0, math.sqrt(x * x + z * z) - 22) * 0.5
    return 3 + 1.2 * math.sin(x * 0.21 + shift) + 1.2 * math.sin(z * 0.17 + 2 * shift) + rim
  end

  local function build(put)
    local rng = PcgRandom(shift)
    for x = -REACH, REACH do for z = -REACH, REACH do
      local top = math.floor(height(x, z))
      for y = -16, top do put(x, y, z, y == top and level.top or "dirt") end
      if rng:next(1, 25) == 1 then put(x, top + 1, z, level.plant) end
    end end
    add_hut(put, level, 0, math.floor(height(0, 0)), 0)
    for i = 1, 13 do
      local x, z = math.round(20 * math.cos(i * 0.483)), math.round(20 * math.sin(i * 0.483))
      local add = (i + shift) % 3 == 0 and add_hut or add_tree
      add(put, level, x, math.floor(height(x, z)), z)
    end
  end

  minetest.register_on_generated(function(least, most)
    if not VoxelArea:new({MinEdge = least, MaxEdge = most}):containsp(CENTRE) then return end
    local map, low, high = minetest.get_mapgen_object("voxelmanip")
    local area, nodes = VoxelArea:new({MinEdge = low, MaxEdge = high}), map:get_data()
    build(function(x, y, z, node)
      nodes[area:index(CENTRE.x + x, y, CENTRE.z + z)] = minetest.get_content_id("default:" .. node)
    end)
    map:set_data(nodes)
    map:set_lighting({day = 0, night = 0}, least, most)
    map:calc_lighting(least, most, false)
    map:write_to_map()
  end)
  return {centre = CENTRE, height = height, daylight = level.daylight, sky = level.sky}
end
