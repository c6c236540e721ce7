/**
 * What the API sends, as far as the page reads it; the OpenAPI file has the rest. Times are epoch
 * milliseconds and latencies are milliseconds. This file holds types only and is never loaded.
 *
 * @typedef {"ok" | "failed" | "timedOut" | "limited" | "open" | "full" | "shed" | "off" | "ignored" | "cancelled"} Outcome
 * @typedef {Record<Outcome, number>} Outcomes
 * @typedef {"CLOSED" | "OPEN" | "HALF_OPEN"} BreakerState
 * @typedef {"METHOD" | "ROUTE" | "HTTP" | "JDBC" | "REDIS" | "GRPC" | "KAFKA" | "TCP" | "RESILIENCE4J" | "SENTINEL"} Kind
 * @typedef {"good" | "bad" | "warn" | "info" | "fault" | "plain"} Tone
 */

/**
 * @typedef {object} Latency
 * @property {number} count
 * @property {number | null} p50
 * @property {number | null} p90
 * @property {number | null} p99
 * @property {number | null} max
 */

/**
 * @typedef {object} Breaker
 * @property {BreakerState} state
 * @property {boolean} forced
 * @property {number} calls
 * @property {number} minCalls
 * @property {number} failureRate
 * @property {number} slowRate
 * @property {number} openForMillis
 * @property {number} nextOpenForMillis
 * @property {{per: string, count: number, notClosed: number, overflowed: number} | null} keys
 */

/**
 * @typedef {object} Limiter
 * @property {string} rate
 * @property {string} algorithm
 * @property {boolean} shared
 * @property {string | null} per
 * @property {number} keys
 * @property {number} overflowed
 * @property {number | null} warmUpPercent
 */

/**
 * @typedef {object} Target
 * @property {string} name
 * @property {Kind} kind
 * @property {string} signature
 * @property {number} calls
 * @property {Outcomes} outcomes
 * @property {number} fallbacks
 * @property {number} stale
 * @property {number} retries
 * @property {number} injected
 * @property {number} attempts
 * @property {number} sent
 * @property {number} wouldRefuse
 * @property {{ rate: number, outcomes: Outcomes, fallbacks: number, latency: Pick<Latency, "p50" | "p99"> }} recent
 * @property {string[]} guards
 * @property {Breaker | null} breaker
 * @property {Limiter[]} limiters
 * @property {{ size: number, inUse: number, waiting: number, adaptive?: AdaptiveLimit | null } | null} bulkhead
 * @property {string[]} dependencies
 * @property {string[]} fallbackDependencies
 * @property {{ to: string, source: "BODY" | "FALLBACK" | "REQUEST", calls: number, callerCalls: number }[]} wires
 * @property {{ cause: { kind: string }, dependency: string | null, last: number }[]} failures
 * @property {string[]} addresses
 */

/**
 * @typedef {"STARTING" | "DEMAND" | "LATENCY_LOW" | "LATENCY_HIGH" | "TIMEOUTS" | "STALLED" | "PROBING" | "PROBED" | "SLOWER"} LimitReason
 * @typedef {{ time: number, from: number, to: number, reason: LimitReason, latency: number, baseline: number }} LimitMove
 * @typedef {{ ceiling: number, reason: LimitReason, latency: number | null, baseline: number | null, moves: LimitMove[] }} AdaptiveLimit
 */

/**
 * @typedef {object} Tester
 * @property {string} header
 * @property {boolean} recovering
 * @property {({ target: string } & Pick<Target, "breaker" | "bulkhead">)[]} guards
 */

/**
 * @typedef {object} FaultSpec
 * @property {string} target
 * @property {string} [delay]
 * @property {string} [jitter]
 * @property {number} [capacity]
 * @property {boolean} [hang]
 * @property {string | true} [error]
 * @property {number} [status]
 * @property {string} [body]
 * @property {string} [return]
 * @property {boolean} [reset]
 * @property {boolean} [truncate]
 * @property {string} [drip]
 * @property {boolean} [down]
 * @property {boolean} [twice]
 * @property {number} [percent]
 * @property {number} [first]
 * @property {number} [nth]
 * @property {number | string} [seed]
 * @property {string} [method]
 * @property {string} [path]
 * @property {string} [verb]
 * @property {string} [command]
 * @property {string} [whenHeader]
 * @property {string} [for]
 * @property {string} [note]
 */

/**
 * @typedef {object} FaultState
 * @property {string} id
 * @property {number} hits
 * @property {string[]} matched
 * @property {number} startedAt
 * @property {number} remainingMillis
 * @property {number} [endedAt]
 * @property {string[]} instances
 *
 * @typedef {FaultSpec & FaultState} Fault
 */

/**
 * @typedef {object} Status
 * @property {number} pid
 * @property {string} name
 * @property {string} version
 * @property {number} startedAt
 * @property {boolean} faultsAllowed
 * @property {{ kind: "ANNOTATION" | "CONFIG" | "HOOK" | "REDIS" | "AGENT", subject: string, message: string }[]} problems
 * @property {string[]} notHooked
 * @property {{ mode: "NONE" | "SHARED" | "LOCAL_SHARE", address: string | null, instances: number, error: string | null }} redis
 * @property {Member[]} members
 */

/**
 * @typedef {object} Member
 * @property {string} id
 * @property {Status | null} status
 * @property {string | null} error
 * @property {number} restarts
 * @property {string[]} missed
 */

/**
 * @typedef {object} Setting
 * @property {string} target
 * @property {string} key
 * @property {string} value
 * @property {"DEFAULT" | "ANNOTATION" | "FILE" | "LIVE" | "LIBRARY"} source
 * @property {number | null} remainingMillis
 * @property {string | null} note
 */

/**
 * @typedef {{ name: string, description: string, defaultValue: string | null, choices: string[], targets: Kind[] }} Attribute
 * @typedef {{ title: string, values: Record<string, string> }} Mode
 * @typedef {{ key: string, title: string, attributes: Attribute[], modes: Mode[] }} Guard
 */

/**
 * @typedef {{ remainingMillis: number | null, note: string | null }} Lease
 * @typedef {{ name: string, targets: string[] }} Feature
 */

/**
 * @typedef {object} LiveChange
 * @property {string} id
 * @property {"FAULT" | "BREAKER" | "FEATURE" | "SHEDDING" | "SETTING"} kind
 * @property {string} subject
 * @property {string} key
 * @property {string} value
 * @property {number | null} remainingMillis
 * @property {string | null} note
 * @property {string | null} whenHeader
 * @property {Fault | null} fault
 * @property {string[]} instances
 */

/**
 * @typedef {object} LogEvent
 * @property {number} seq
 * @property {number} time
 * @property {string | null} target
 * @property {string} type
 * @property {string} message
 * @property {string | null} instance
 */

/**
 * @typedef {object} Step
 * @property {number} time
 * @property {Outcomes} outcomes
 * @property {number} fallbacks
 * @property {number} attempts
 * @property {number} sent
 * @property {BreakerState | null} breaker
 * @property {number | null} [limit]
 * @property {Latency} latency
 */

/**
 * @typedef {{ id: string, effect: string, note: string | null, from: number, to: number | null }} Band
 * @typedef {{ latency: Latency, bins: { upToMs: number, count: number }[] }} Spread
 */

/**
 * @typedef {object} Insight
 * @property {string} kind
 * @property {"INFO" | "WARNING" | "CRITICAL"} severity
 * @property {string | null} target
 * @property {string | null} fault
 * @property {string} sentence
 * @property {string[]} affected
 */

/**
 * @typedef {object} Detail
 * @property {number} now
 * @property {Target} target
 * @property {Step[]} fine
 * @property {Step[]} seconds
 * @property {Band[]} bands
 * @property {Spread} ok
 * @property {Spread} failed
 * @property {Spread} fallback
 * @property {Setting[]} settings
 * @property {LogEvent[]} events
 * @property {LogEvent[]} ownEvents the transitions of the viewer's own breakers, which the page adds
 * @property {Insight[]} insights
 */

/**
 * @typedef {object} Drill
 * @property {string} id
 * @property {string} kind
 * @property {string | null} target
 * @property {number} startedAt
 * @property {"RUNNING" | "PASSED" | "FAILED" | "COULD_NOT_RUN"} state
 * @property {string[]} progress
 * @property {{ name: string, passed: boolean, measured: string, cause: string | null, check: string | null }[]} criteria
 * @property {string | null} conclusion
 * @property {boolean} hasReport
 * @property {boolean} cancelled
 * @property {string | null} tester
 */

/**
 * @typedef {[name: string, calls: number, rate: number, outcomes: number[], fallbacks: number, injected: number, p50: number | null, p99: number | null, breaker: BreakerState | null, failed: number, refused: number, sent: number]} Row
 */

/**
 * @typedef {object} Frame
 * @property {number} now
 * @property {number} intervalMillis
 * @property {boolean} full
 * @property {string} [error] if it is there, nothing below is
 * @property {Status} status
 * @property {LiveChange[]} changes
 * @property {Record<string, string>} commands
 * @property {{ features: Feature[] }} switches
 * @property {Tester[]} testers
 * @property {Record<string, { all: number, open: number }>} breakers
 * @property {Insight[]} insights
 * @property {LogEvent[]} events
 * @property {Drill[]} drills
 * @property {Target[]} targets
 * @property {Row[]} rows
 * @property {string[]} removed
 */

export {};
