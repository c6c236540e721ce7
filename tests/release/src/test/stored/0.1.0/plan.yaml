# yaml-language-server: $schema=../schemas/plan.schema.json
#
# Twelve instances in three zones serve articles. One zone goes at the busiest hour: callers retry,
# the survivors' caches lack its keys, and recovery jobs start. This plan does not hold.
version: 1
name: Losing one zone of three

fleet:
  zones: 3
  instancesPerZone: 4
  safeRate: 500/s # the most that one instance serves within its latency target
  reserve: 20% # the part of the survivors' capacity that requests leave free
  connectionsPerInstance: 50

traffic:
  peak: 4000/s
  notCritical: 30%
  reads: 90%
  cacheHit: 95%
  queriesPerMiss: 2
  accessesPerWrite: 3

database:
  safeRate: 3500/s
  maxConnections: 1000

failure:
  zonesLost: 1
  retryAmplification: 1.1
  cacheHit: 60%

background:
  takeover: {app: 400/s, takes: 5m}
  rebuild: {app: 500/s, database: 500/s, takes: 30m}
  catchUp: {app: 400/s, database: 400/s, takes: 15m}

storage:
  recordsPerDay: 20_000_000
  recordSize: 1KiB
  retention: 30d
  index: 50%
  replicas: 3
  backups: 2
  logs: 200GB
  temporary: 300GB
  capacity: 4TB

autoscaling:
  detect: 30s
  provision: 90s
  warmUp: 60s
  requestDeadline: 300ms

# The methods that the recommended settings go on.
targets:
  critical: com.acme.Articles#*
  notCritical: com.acme.Suggestions#forReader
  retried: com.acme.ArticleStore#find
  database: com.acme.ArticleStore#*
  background: com.acme.Recovery#nextBatch

scenarios:
  heavy rebuild:
    background.rebuild.app: 1200/s
  empty caches:
    failure.cacheHit: 0%
  hot instance:
    traffic.hottestInstance: 20%
  shed and rebuild:
    failure.shed: 30%
    background.catchUp.paused: true
  shed and catch up:
    failure.shed: 30%
    background.rebuild.paused: true
  shed and pause both:
    failure.shed: 30%
    background.rebuild.paused: true
    background.catchUp.paused: true
  jobs in turn:
    failure.jobsOneAtATime: true
  reserve on top:
    fleet.reserveOnTop: true
