-- For wrk: posts each line of a file in turn, as the body of a request.
local requests, at, threads = {}, 0, 0

function setup(thread)
    thread:set("number", threads)
    threads = threads + 1
end

function init(arguments)
    for body in io.lines(arguments[1]) do
        requests[#requests + 1] = wrk.format("POST", nil, {["Content-Type"] = "application/json"}, body)
    end
    at = number * 50021 -- so that threads send different posts
end

function request()
    at = at % #requests + 1
    return requests[at]
end
