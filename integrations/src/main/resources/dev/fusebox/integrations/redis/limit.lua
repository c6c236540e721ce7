-- Takes permits from the bucket at KEYS[1], by Redis's own clock. It follows the local
-- algorithms in dev.fusebox.core.guard.limiter. Times are microseconds.
--
-- The answer: the permits granted (0 if refused); the wait before using them; for how long another
-- such call would be refused; and the per cent of the bucket that is still free.
local TOKEN, FIXED, SLIDING = 1, 2, 3
local kind = tonumber(ARGV[1])
local unit = tonumber(ARGV[3]) -- a permit, in the units that the bucket counts in
local capacity = tonumber(ARGV[2]) * unit
local pace = tonumber(ARGV[4]) -- the units that a microsecond refills, or a window's length
local maxWait = tonumber(ARGV[5])
local cost = tonumber(ARGV[6])
local spare = tonumber(ARGV[7]) -- permits to take as well, if they are there
local reserve = tonumber(ARGV[8]) -- the per cent that must be free for this caller
-- Negative for a call. Otherwise the cost is a debt: it was spent this long ago, without Redis.
local spentAgo = tonumber(ARGV[9])
local debt = spentAgo >= 0

local ceil, floor, max, min = math.ceil, math.floor, math.max, math.min
local time = redis.call('TIME')
local clock = time[1] * 1000000 + time[2]

-- The stored array: kind, stamp, units used, unit, capacity; then for a sliding window the end and
-- the count of each slice, oldest first.
local LOG = 6
local stored = redis.call('GET', KEYS[1])
local old = stored and cmsgpack.unpack(stored) or {kind, clock, 0, unit, capacity}
local stamp, used = old[2], old[3]
local now = max(clock, stamp)
local state = {kind, now, 0, unit, capacity}

-- Changed settings grant nothing new.
if old[1] ~= kind or old[4] ~= unit or old[5] ~= capacity then
  used = ceil(used / old[4] * unit)
  if kind == TOKEN then
    used = max(0, used + capacity - floor(old[5] / old[4] * unit))
  end
  used = min(used, capacity + (kind == TOKEN and maxWait * pace or 0))
  old = {kind, stamp, used, unit, capacity, stamp, used}
end

local room
if kind == TOKEN then
  room = capacity + maxWait * pace
  used = max(0, used - (now - stamp) * pace)
else
  room = capacity * (1 + floor(maxWait / pace))
  if cost > capacity and not debt then
    return {0, 0, pace, 0}
  elseif kind == FIXED then
    used = max(0, used - (floor(now / pace) - floor(stamp / pace)) * capacity)
  else
    for i = LOG, #old, 2 do
      if now - old[i] >= pace then
        used = used - old[i + 1]
      else
        state[#state + 1] = old[i]
        state[#state + 1] = old[i + 1]
      end
    end
  end
end

local function timeToRefill(units)
  if units <= 0 then
    return 0
  elseif kind == TOKEN then
    return ceil(units / pace)
  elseif kind == FIXED then
    return ceil(units / capacity) * pace - now % pace
  end
  for i = LOG, #state, 2 do
    units = units - state[i + 1]
    if units <= 0 then
      return state[i] + pace - now
    end
  end
  return pace
end

-- What would be used after a call, its wait, and for how long it is refused.
local function judge(permits)
  local after = used + permits * unit
  if kind == FIXED and permits > capacity - used % capacity then
    after = after + capacity - used % capacity
  end
  local wait = timeToRefill(after - capacity)
  local shed = reserve > 0 and timeToRefill(used + ceil(room * reserve / 100) - room) or 0
  return after, wait, max(wait - maxWait, shed)
end

local after, wait, refusedFor = judge(cost)
if debt then
  -- A debt is never refused. It can at most empty the bucket, and lapses with its fixed window.
  after, wait = min(capacity, used + cost * unit), 0
  if after <= used or (kind == FIXED and spentAgo > now % pace) then
    return {0, 0, 0, 0}
  end
  cost = ceil((after - used) / unit)
elseif refusedFor > 0 then
  return {0, 0, refusedFor + now - clock, 0}
end

local unreserved = min(capacity, room - ceil(room * reserve / 100))
local extra = max(0, min(spare, floor((unreserved - after) / unit)))
used = after + extra * unit
state[3] = used
if kind == SLIDING then
  local last = #state - 1
  if last >= LOG and now + wait <= state[last] then
    state[last + 1] = state[last + 1] + cost + extra
  else
    state[last + 2] = now + wait + (capacity > 64 and floor(pace / 64) or 0)
    state[last + 3] = cost + extra
  end
end
local fullInMillis = ceil((timeToRefill(used) + now - clock) / 1000)
redis.call('SET', KEYS[1], cmsgpack.pack(state), 'PX', fullInMillis + 1000)

-- A caller that has drained the bucket comes back for a whole batch, not for each permit.
local drained = kind == TOKEN and maxWait == 0 and extra < spare
refusedFor = select(3, judge(drained and cost + spare or cost))
return {cost + extra, wait, refusedFor, floor(100 - 100 * used / room)}
