-- Notes that the instance ARGV[1] stays for ARGV[2] more seconds, and counts the instances.
local now = redis.call('TIME')[1]
redis.call('ZADD', KEYS[1], now + ARGV[2], ARGV[1])
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now)
redis.call('EXPIRE', KEYS[1], 600)
return {redis.call('ZCARD', KEYS[1])}
