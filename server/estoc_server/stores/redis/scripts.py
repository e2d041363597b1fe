"""The Lua that runs inside Redis.

A script that fails halfway is not rolled back, so each checks everything and then writes. The shebang
makes Redis refuse a script before its first line if it could not write (full, read-only, disk error).
"""

from hashlib import sha1

from estoc_server.stores.fence import MARK


class Script:
    def __init__(self, body: str, flags: str = "") -> None:
        self.source = f"#!lua{flags and ' flags=' + flags}\n{body}".encode()
        self.writes = flags != "no-writes"
        self.sha = sha1(self.source, usedforsecurity=False).hexdigest().encode()


# A watcher subscribes to the session's channel, and to a marker channel of its own. Equal counts mean that
# no other node is listening, so nothing is published. `pcall`: a missing right must not fail a stored commit.
_WAKE = """
local function wake(channel, node, change)
  local counts = redis.pcall('PUBSUB', 'SHARDNUMSUB', channel, channel .. ':' .. node)
  if counts.err or counts[2] > counts[4] then redis.pcall('SPUBLISH', channel, change .. node) end
end
"""

_HASH_AT = """
local function hash_at(log, seq)
  local entry = redis.call('XRANGE', log, seq, seq)[1]
  return entry and entry[2][2]
end
"""

_FENCE = f"""
local MARK = '{MARK}'
local function unfenced(stored)
  return stored and (string.sub(stored, 1, #MARK) == MARK and string.sub(stored, #MARK + 1) or stored)
end
"""

_NOW_MS = """
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
"""

# Positions follow the clock, so that a cursor still finds new sessions after a failover has lost the last.
_NEXT_POSITION = (
    _NOW_MS
    + """
local function next_position(counter)
  local position = string.format('%d', math.max(redis.call('INCR', counter), now))
  redis.call('SET', counter, position)
  return position
end
"""
)

APPENDED, NO_SESSION, READ_ONLY, ARCHIVED, DAMAGED = 0, -1, -2, -3, -4

# KEYS: meta, log and commands of each commit.
# ARGV: node, then for each commit: seq, prev, hash, key, line, a count of further meta arguments, those.
# Returns for each: APPENDED, NO_SESSION, READ_ONLY, ARCHIVED, DAMAGED, the seq that has the key, or the head.
# Damage to one session must be an outcome too: an error would fail the other commits of the batch.
APPEND = Script(
    _WAKE
    + _FENCE
    + """
local outcomes, at = {}, 2
for k = 1, #KEYS, 3 do
  local meta, log, commands = KEYS[k], KEYS[k + 1], KEYS[k + 2]
  local seq, prev, hash, key, line, extra = unpack(ARGV, at, at + 5)
  local head = redis.call('HMGET', meta, 'seq', 'hash', 'read_only')
  local used = redis.call('HGET', commands, key)
  local length = tonumber(head[1]) or redis.call('XLEN', log)
  local outcome = 0
  if not head[1] and not head[2] then outcome = redis.call('HGET', meta, 'stub') and -3 or -1
  elseif head[3] == '1' then outcome = -2
  elseif used then outcome = tonumber(string.match(used, '^[1-9]%d*$') or -4)
  elseif unfenced(head[2]) ~= prev or length ~= seq - 1 then outcome = {length, unfenced(head[2]) or ''}
  else
    local added = redis.pcall('XADD', log, seq .. '-0', 'hash', hash, 'line', line)
    if type(added) == 'string' then
      redis.call('HSET', commands, key, seq)
      redis.call('HSET', meta, 'seq', seq, 'hash', MARK .. hash, unpack(ARGV, at + 6, at + 5 + extra))
      wake(meta, ARGV[1], 'L')
    elseif string.find(added.err, 'equal or smaller') then outcome = -4
    else return added end
  end
  outcomes[#outcomes + 1] = outcome
  at = at + 6 + extra
end
return outcomes
"""
)

# KEYS: meta, log, commands. ARGV: node, hash, key, line, then meta's fields and values.
CREATE = Script(
    _WAKE
    + """
if redis.call('EXISTS', KEYS[1]) == 1 then return 0 end
redis.call('XADD', KEYS[2], '1-0', 'hash', ARGV[2], 'line', ARGV[4])
redis.call('HSET', KEYS[3], ARGV[3], 1)
redis.call('HSET', KEYS[1], unpack(ARGV, 5))
wake(KEYS[1], ARGV[1], 'L')
return 1
"""
)

# KEYS: staged log, staged commands. ARGV: seconds to live, then seq, hash, key and line of each commit.
STAGE = Script("""
if redis.call('XLEN', KEYS[1]) + 1 ~= tonumber(ARGV[2]) then return 0 end
for at = 2, #ARGV, 4 do
  redis.call('XADD', KEYS[1], ARGV[at] .. '-0', 'hash', ARGV[at + 1], 'line', ARGV[at + 3])
  redis.call('HSETNX', KEYS[2], ARGV[at + 2], ARGV[at])
end
redis.call('EXPIRE', KEYS[1], ARGV[1])
redis.call('EXPIRE', KEYS[2], ARGV[1])
return 1
""")

# KEYS: meta, log, commands, staged log, staged commands.
# ARGV: node, length, the stub that the log replaces or nothing, then meta's fields and values.
FINISH_IMPORT = Script(
    _WAKE
    + """
if ARGV[3] == '' and redis.call('EXISTS', KEYS[1]) == 1 then return 0 end
if ARGV[3] ~= '' and redis.call('HGET', KEYS[1], 'stub') ~= ARGV[3] then return 0 end
if redis.call('XLEN', KEYS[4]) ~= tonumber(ARGV[2]) or redis.call('EXISTS', KEYS[5]) == 0 then return -1 end
for k = 2, 3 do
  redis.call('RENAME', KEYS[k + 2], KEYS[k])
  redis.call('PERSIST', KEYS[k])
end
redis.call('HDEL', KEYS[1], 'stub')
for at = 4, #ARGV, 2 do redis.call('HSET', KEYS[1], ARGV[at], ARGV[at + 1]) end
wake(KEYS[1], ARGV[1], 'L')
return 1
"""
)

# The `meta` of an archived session has its `stub` and nothing else. With no `seq`, a node of 1.0.0 takes
# the session for missing, and cannot write to it.
# KEYS: meta, log, commands, snapshots. ARGV: seq, hash, edition, stub.
TRIM = Script(
    _FENCE
    + """
local now = redis.call('HMGET', KEYS[1], 'seq', 'hash', 'edition')
if now[1] ~= ARGV[1] or unfenced(now[2]) ~= ARGV[2] or (now[3] or '0') ~= ARGV[3] then return 0 end
redis.call('UNLINK', unpack(KEYS))
redis.call('HSET', KEYS[1], 'stub', ARGV[4])
return 1
""",
    "allow-oom",
)

# KEYS: meta, another key. ARGV: a command that reads that key, and its arguments.
# Returns the command's reply, or ARCHIVED.
READ_UNLESS_ARCHIVED = Script(
    """
if redis.call('HGET', KEYS[1], 'stub') then return -3 end
return redis.call(ARGV[1], KEYS[2], unpack(ARGV, 2))
""",
    "no-writes",
)

# A Stream's entries cannot be changed, so a rewrite copies the log a page at a time, then swaps the two.
# KEYS: log, staged log. ARGV: seconds to live, first seq, last seq, then each seq to change and its line.
COPY_PAGE = Script("""
local changed = {}
for at = 4, #ARGV, 2 do changed[ARGV[at] .. '-0'] = ARGV[at + 1] end
for _, entry in ipairs(redis.call('XRANGE', KEYS[1], ARGV[2], ARGV[3])) do
  redis.call('XADD', KEYS[2], entry[1], 'hash', entry[2][2], 'line', changed[entry[1]] or entry[2][4])
end
redis.call('EXPIRE', KEYS[2], ARGV[1])
""")

# KEYS: meta, log, snapshots, staged log.
# ARGV: node, the last seq copied, rewrites, summary, then the seq and the hash of the head that was read.
# Returns 1, ARCHIVED, 0 if that head is gone or the count has changed, or -1 if the copy is not the log's.
FINISH_REWRITE = Script(
    _WAKE
    + _HASH_AT
    + """
local now = redis.call('HMGET', KEYS[1], 'seq', 'rewrites', 'stub')
if now[3] then return -3 end
if not now[1] or (now[2] or '0') ~= ARGV[3] or hash_at(KEYS[2], ARGV[5]) ~= ARGV[6] then return 0 end
local since = redis.call('XRANGE', KEYS[2], ARGV[2] + 1, '+')
local copied = redis.call('XLEN', KEYS[4])
if copied == 0 or copied + #since ~= redis.call('XLEN', KEYS[2]) then return -1 end
if hash_at(KEYS[4], ARGV[2]) ~= hash_at(KEYS[2], ARGV[2]) then return -1 end
for _, entry in ipairs(since) do redis.call('XADD', KEYS[4], entry[1], unpack(entry[2])) end
redis.call('UNLINK', KEYS[2], KEYS[3])
redis.call('RENAME', KEYS[4], KEYS[2])
redis.call('PERSIST', KEYS[2])
redis.call('HSET', KEYS[1], 'summary', ARGV[4], 'rewrites', ARGV[3] + 1)
redis.call('HINCRBY', KEYS[1], 'edition', 1)
wake(KEYS[1], ARGV[1], 'L')
return 1
"""
)

# WAIT counts only its own connection's writes. This one follows the commit in the replication stream.
# KEYS: meta, log. ARGV: seq, hash.
CONFIRM = Script(
    _HASH_AT
    + """
if hash_at(KEYS[2], ARGV[1]) ~= ARGV[2] then return 0 end
redis.call('HINCRBY', KEYS[1], 'confirmations', 1)
return 1
""",
    "allow-oom",
)

# KEYS: meta, then the session's other keys. ARGV: node.
DELETE = Script(
    _WAKE
    + """
local existed = redis.call('EXISTS', KEYS[1])
redis.call('UNLINK', unpack(KEYS))
wake(KEYS[1], ARGV[1], 'L')
return existed
""",
    "allow-oom",
)

# A snapshot is kept only if the commits since the one before outweigh it, and likewise for the one after.
# KEYS: log, snapshots, meta. ARGV: seq, hash, "seq hash data", rewrites.
SAVE_SNAPSHOT = Script(
    _HASH_AT
    + """
local function outweigh(after, last, bytes)
  while bytes > 0 and last > after do
    local first = math.max(after + 1, last - 15)
    for _, entry in ipairs(redis.call('XRANGE', KEYS[1], first, last)) do bytes = bytes - #entry[2][4] end
    last = first - 1
  end
  return bytes <= 0
end
local seq, here = tonumber(ARGV[1]), '(' .. ARGV[1]
if hash_at(KEYS[1], seq) ~= ARGV[2] then return end
if (redis.call('HGET', KEYS[3], 'rewrites') or '0') ~= ARGV[4] then return end
local earlier = redis.call('ZRANGE', KEYS[2], here, 0, 'BYSCORE', 'REV', 'LIMIT', 0, 1, 'WITHSCORES')
local later = redis.call('ZRANGE', KEYS[2], here, '+inf', 'BYSCORE', 'LIMIT', 0, 1, 'WITHSCORES')
if not outweigh(tonumber(earlier[2] or 0), seq, #ARGV[3]) then return end
if later[1] and not outweigh(seq, tonumber(later[2]), #later[1]) then return end
redis.call('ZREMRANGEBYSCORE', KEYS[2], seq, seq)
redis.call('ZADD', KEYS[2], seq, ARGV[3])
"""
)

# KEYS: snapshots.
SNAPSHOT_SEQS = Script(
    """
local seqs, found = {}, redis.call('ZRANGE', KEYS[1], 0, 0, 'WITHSCORES')
while found[1] do
  seqs[#seqs + 1] = tonumber(found[2])
  found = redis.call('ZRANGE', KEYS[1], #seqs, #seqs, 'WITHSCORES')
end
return seqs
""",
    "no-writes",
)

# KEYS: snapshots. ARGV: seq.
DROP_SNAPSHOT = Script("redis.call('ZREMRANGEBYSCORE', KEYS[1], ARGV[1], ARGV[1])", "allow-oom")

# KEYS: log, snapshots. ARGV: the highest seq.
NEAREST_SNAPSHOT = Script(
    _HASH_AT
    + """
local bound = ARGV[1]
while true do
  local found = redis.call('ZRANGE', KEYS[2], bound, 0, 'BYSCORE', 'REV', 'LIMIT', 0, 1, 'WITHSCORES')
  local snapshot, seq = found[1], found[2]
  if not snapshot then return false end
  local hash = string.match(seq, '^%d+$') and hash_at(KEYS[1], seq)
  local start = hash and seq .. ' ' .. hash .. ' '
  if start and string.sub(snapshot, 1, #start) == start then return snapshot end
  bound = '(' .. seq
end
""",
    "no-writes",
)

# KEYS: index, tenants, position, pending. ARGV: tenant, session.
ADD_TO_INDEX = Script(
    _NEXT_POSITION
    + """
if redis.call('ZSCORE', KEYS[1], ARGV[2]) then return end
redis.call('ZADD', KEYS[1], next_position(KEYS[3]), ARGV[2])
redis.call('SADD', KEYS[2], ARGV[1])
redis.call('SADD', KEYS[4], ARGV[2])
"""
)

# A creator that lost its answer and tries again finds the session there, and still has this to do.
# KEYS: index, tenants, position, pending. ARGV: tenant, session, 1 if this caller created it.
ANNOUNCE = Script(
    _NEXT_POSITION
    + """
if redis.call('SREM', KEYS[4], ARGV[2]) == 0 and ARGV[3] ~= '1' then return end
redis.call('ZADD', KEYS[1], next_position(KEYS[3]), ARGV[2])
redis.call('SADD', KEYS[2], ARGV[1])
redis.call('SPUBLISH', KEYS[1], 'T')
"""
)

# KEYS: index, tenants. ARGV: tenant, session, its position before the deletion.
REMOVE_FROM_INDEX = Script(
    """
if redis.call('ZSCORE', KEYS[1], ARGV[2]) == ARGV[3] then redis.call('ZREM', KEYS[1], ARGV[2]) end
if redis.call('EXISTS', KEYS[1]) == 0 then redis.call('SREM', KEYS[2], ARGV[1]) end
""",
    "allow-oom",
)

# KEYS: nodes. ARGV: node, milliseconds, 1 for a new lease.
LEASE = Script(
    _NOW_MS
    + """
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, now)
redis.call('ZADD', KEYS[1], ARGV[3] == '1' and 'NX' or 'XX', now + ARGV[2], ARGV[1])
return redis.call('ZRANGE', KEYS[1], now + 1, '+inf', 'BYSCORE')
""",
    "allow-oom",
)

LIVING = Script(_NOW_MS + "return redis.call('ZRANGE', KEYS[1], now + 1, '+inf', 'BYSCORE')", "no-writes")

# KEYS: meta, presence. ARGV: node, the lease's name, its seats or nothing.
WRITE_SEATS = Script(
    _WAKE
    + """
if ARGV[3] == '' then redis.call('HDEL', KEYS[2], ARGV[2])
elseif redis.call('EXISTS', KEYS[1]) == 1 then redis.call('HSET', KEYS[2], ARGV[2], ARGV[3]) end
wake(KEYS[1], ARGV[1], 'P')
""",
    "allow-oom",
)

# Writes nothing, but is refused whenever a write would be. Some hosted services lack `acl_check_cmd`.
# KEYS: one or two that are never written. Returns the commands that the user may not run on them.
PROBE = Script("""
local key, denied = KEYS[1], {}
local commands = {
  {'SSUBSCRIBE', key}, {'SUNSUBSCRIBE', key}, {'SPUBLISH', key, 0}, {'PUBSUB', 'SHARDNUMSUB', key}, {'PING'},
  {'EVALSHA', 0, 1, key}, {'TIME'}, {'EXISTS', key}, {'UNLINK', key}, {'RENAME', key, key},
  {'EXPIRE', key, 0}, {'PERSIST', key}, {'INCR', key}, {'SET', key, 0},
  {'XADD', key, '*', 0, 0}, {'XRANGE', key, 0, 0}, {'XLEN', key},
  {'HSET', key, 0, 0}, {'HSETNX', key, 0, 0}, {'HINCRBY', key, 0, 0}, {'HDEL', key, 0},
  {'HGET', key, 0}, {'HMGET', key, 0}, {'HGETALL', key}, {'HSCAN', key, 0},
  {'SADD', key, 0}, {'SREM', key, 0}, {'SMEMBERS', key},
  {'ZADD', key, 0, 0}, {'ZREM', key, 0}, {'ZREMRANGEBYSCORE', key, 0, 0},
  {'ZRANGE', key, 0, 0}, {'ZSCORE', key, 0},
}
for _, command in ipairs(commands) do
  local checked, allowed = pcall(redis.acl_check_cmd, unpack(command))
  if checked and not allowed then denied[#denied + 1] = command[1] end
end
return denied
""")
