-- For wrk: asks in turn for COUNT paths, whose %d counts up from FIRST. Arguments: PATH FIRST COUNT.
local pattern, first, count
local sent = 0

function init(arguments)
  pattern, first, count = arguments[1], tonumber(arguments[2]), tonumber(arguments[3])
end

function request()
  sent = sent + 1
  return wrk.format("GET", pattern:format(first + sent % count))
end

function done(summary)
  local errors = 0
  for _, number in pairs(summary.errors) do
    errors = errors + number
  end
  print(("requests=%d bytes=%d errors=%d"):format(summary.requests, summary.bytes, errors))
end
