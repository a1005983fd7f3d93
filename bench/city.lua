-- The scripts of city/ as a studio would write them in Lua, event-driven. Nobody is polled: a citizen
-- thinks when its action ends, its hunger comes due, a seat falls free, or the hour or the weather turns.
-- It is given the width of the city, and for each action the least and the most ticks that it lasts.
local WIDTH, least, most = ...
local random, floor, ceil, sqrt, min = math.random, math.floor, math.ceil, math.sqrt, math.min
local half = bit.rshift

local GO_TO, STROLL, SLEEP, BREAKFAST, WORK, TIDY, ORDER, EAT, HUDDLE = 1, 2, 3, 4, 5, 6, 7, 8, 9
-- What a citizen is about. Each may interrupt those after it.
local SLEEPING, EATING, SHELTERING, WORKING, STROLLING, IDLE = 1, 2, 3, 4, 5, 6
local FIRST_ACTION = { SLEEP, ORDER, HUDDLE, WORK }
local HOUR, SLOTS, HUNGER_SLOTS = 3600, 16384, 1024
local TICKS_A_METRE, RADIUS, REACH, SEATS, HUNGER_AN_HOUR = 60 / 1.4, 4, 100, 8, 0.08
local CELL = 30
local COLUMNS = floor(WIDTH / CELL) + 3

local now, is_night, is_workday, is_raining = 0, false, false, false
local count = { 0, 0, 0, 0, 0, 0, 0, 0, 0 }
local places, citizens, outdoors = {}, {}, {}
-- The actions that end in each tick, and the hungers that come due in each second.
local wheel, filled, hungers, hungers_filled = {}, {}, {}, {}
-- For each cell of a grid, the inns and the porches that can be within reach of it.
local inns_near, porches_near = {}, {}
for slot = 1, SLOTS do wheel[slot], filled[slot] = {}, 0 end
for slot = 1, HUNGER_SLOTS do hungers[slot], hungers_filled[slot] = {}, 0 end
for cell = 1, COLUMNS * COLUMNS do inns_near[cell], porches_near[cell] = {}, {} end
math.randomseed(1)

local function cell_of(it)
  return (floor(it.x / CELL) + 1) * COLUMNS + floor(it.y / CELL) + 2
end

local function squared_distance(a, b)
  local dx, dy = a.x - b.x, a.y - b.y
  return dx * dx + dy * dy
end

-- An action that is cut short stays in the wheel, and is known there by its time.
local function start_for(citizen, action, ticks)
  local due = now + ticks
  local slot = due % SLOTS + 1
  local last = filled[slot] + 1
  citizen.action, citizen.due, count[action] = action, due, count[action] + 1
  filled[slot], wheel[slot][last] = last, citizen
end

local function start(citizen, action)
  start_for(citizen, action, random(least[action], most[action]))
end

local function set_hunger(citizen, hunger)
  citizen.hungry_at = now + ceil((citizen.endurance - hunger) / HUNGER_AN_HOUR * HOUR)
  local slot = ceil(citizen.hungry_at / 60) % HUNGER_SLOTS + 1
  local last = hungers_filled[slot] + 1
  hungers_filled[slot], hungers[slot][last] = last, citizen
end

local function nearest_with_room(citizen, near)
  local best, best_distance = false, REACH * REACH
  for i = 1, #near do
    local place = near[i]
    if place.taken < SEATS then
      local distance = squared_distance(citizen, place)
      if distance < best_distance then best, best_distance = place, distance end
    end
  end
  return best
end

-- The oldest is served first, as in the scripts, so a queue is a heap of births.
local function queue_up(citizen, near)
  citizen.is_queuing = true
  for i = 1, #near do
    local inn = near[i]
    if squared_distance(citizen, inn) < REACH * REACH then
      local queue, birth, at = inn.queue, citizen.birth, inn.last + 1
      inn.last = at
      while at > 1 and queue[half(at, 1)] > birth do queue[at], at = queue[half(at, 1)], half(at, 1) end
      queue[at] = birth
    end
  end
end

local function take_oldest(inn)
  local queue, last = inn.queue, inn.last - 1
  local oldest, birth, at = queue[1], queue[last + 1], 1
  while 2 * at <= last do
    local child = 2 * at
    if child < last and queue[child + 1] < queue[child] then child = child + 1 end
    if queue[child] >= birth then break end
    queue[at], at = queue[child], child
  end
  queue[at], inn.last = birth, last
  return oldest
end

local function visit(citizen, goal, place)
  citizen.goal, citizen.place = goal, place
  local distance = squared_distance(citizen, place)
  if distance <= RADIUS * RADIUS then
    start(citizen, FIRST_ACTION[goal])
  else
    start_for(citizen, GO_TO, min(ceil(sqrt(distance) * TICKS_A_METRE), SLOTS - 1))
  end
  return true
end

local function seek_meal(citizen)
  if citizen.goal <= EATING or now < citizen.hungry_at then return false end
  local near = inns_near[cell_of(citizen)]
  local inn = nearest_with_room(citizen, near)
  if inn then
    inn.taken, citizen.is_queuing = inn.taken + 1, false
    return visit(citizen, EATING, inn)
  end
  if not citizen.is_queuing then queue_up(citizen, near) end
  return false
end

-- Only as many of those who wait are woken as it takes to fill the seat.
local function free_seat(inn)
  inn.taken = inn.taken - 1
  while inn.taken < SEATS and inn.last > 0 do
    local citizen = citizens[take_oldest(inn)]
    if citizen.is_queuing and not is_night then seek_meal(citizen) end
  end
end

local function think(citizen)
  local goal = citizen.goal
  if goal > SLEEPING and is_night then
    if goal == EATING then free_seat(citizen.place) end
    citizen.is_queuing = false
    visit(citizen, SLEEPING, citizen.home)
  elseif seek_meal(citizen) then
    return
  elseif goal > SHELTERING and is_raining and citizen.is_outdoor then
    visit(citizen, SHELTERING, nearest_with_room(citizen, porches_near[cell_of(citizen)]))
  elseif goal > WORKING and is_workday then
    visit(citizen, WORKING, citizen.job)
  elseif goal > STROLLING then
    citizen.goal = STROLLING
    start(citizen, STROLL)
  end
end

local function think_afresh(citizen)
  citizen.goal = IDLE
  think(citizen)
end

local function finish(citizen)
  local action, place = citizen.action, citizen.place
  if action == WORK then
    place.goods = place.goods + 1
    start(citizen, WORK)
  elseif action == SLEEP or action == HUDDLE then
    start(citizen, action)
  elseif action == GO_TO then
    citizen.x, citizen.y, citizen.is_queuing = place.x + citizen.dx, place.y + citizen.dy, false
    if not seek_meal(citizen) then start(citizen, FIRST_ACTION[citizen.goal]) end
  elseif action == ORDER then
    start(citizen, EAT)
  else
    if action == EAT then
      set_hunger(citizen, 0)
      free_seat(place)
    elseif action == BREAKFAST then
      set_hunger(citizen, 0.2)
    end
    think_afresh(citizen)
  end
end

-- Those who have got there take their leave with a last action, if there is one.
local function end_visits(among, goal, last_action)
  for i = 1, #among do
    local citizen = among[i]
    if citizen.goal == goal then
      if last_action and citizen.action ~= GO_TO then start(citizen, last_action) else think_afresh(citizen) end
    end
  end
end

local function wake(among)
  for i = 1, #among do think(among[i]) end
end

local function strike(hour)
  if hour == 6 then is_night = false; end_visits(citizens, SLEEPING, BREAKFAST)
  elseif hour == 8 then is_workday = true; wake(citizens)
  elseif hour == 15 then is_raining = true; wake(outdoors)
  elseif hour == 16 then is_raining = false; end_visits(outdoors, SHELTERING, false)
  elseif hour == 17 then is_workday = false; end_visits(citizens, WORKING, TIDY)
  elseif hour == 22 then is_night = true; wake(citizens) end
end

local function tick()
  now = now + 1
  if now % 60 == 0 then
    if now % HOUR == 0 then strike((7 + now / HOUR) % 24) end
    local slot = now / 60 % HUNGER_SLOTS + 1
    local due = hungers[slot]
    for i = 1, hungers_filled[slot] do seek_meal(due[i]) end
    hungers_filled[slot] = 0
  end
  local slot = now % SLOTS + 1
  local due = wheel[slot]
  for i = 1, filled[slot] do
    local citizen = due[i]
    if citizen.due == now then finish(citizen) end
  end
  filled[slot] = 0
end

local function list_nearby(place, near)
  local cells, centre = ceil(REACH / CELL), { x = 0, y = 0 }
  local column, row = floor(place.x / CELL), floor(place.y / CELL)
  for x = math.max(column - cells, -1), min(column + cells, COLUMNS - 2) do
    for y = math.max(row - cells, -1), min(row + cells, COLUMNS - 2) do
      centre.x, centre.y = (x + 0.5) * CELL, (y + 0.5) * CELL
      if sqrt(squared_distance(centre, place)) < REACH + CELL * sqrt(0.5) then
        table.insert(near[cell_of(centre)], place)
      end
    end
  end
end

local city = { count = count }

function city.add_place(kind, x, y)
  local place
  if kind == "inn" then
    place = { x = x, y = y, taken = 0, queue = {}, last = 0 }
    list_nearby(place, inns_near)
  elseif kind == "porch" then
    place = { x = x, y = y, taken = 0 }
    list_nearby(place, porches_near)
  else
    place = { x = x, y = y, goods = 0 }
  end
  places[#places + 1] = place
end

function city.add_citizen(home, job, dx, dy, endurance, is_outdoor)
  home, job = places[home + 1], places[job + 1]
  local citizen = {
    x = home.x + dx, y = home.y + dy, dx = dx, dy = dy, home = home, job = job,
    endurance = endurance, is_outdoor = is_outdoor, hungry_at = 0, is_queuing = false,
    goal = IDLE, place = home, action = STROLL, due = 0, birth = #citizens + 1,
  }
  citizens[#citizens + 1] = citizen
  if is_outdoor then outdoors[#outdoors + 1] = citizen end
  set_hunger(citizen, 0.2)
  think(citizen)
end

function city.play(ticks)
  for _ = 1, ticks do tick() end
end

return city
