openapi: 3.1.0
info:
  title: Fusebox
  version: '1'
  license: {name: Apache-2.0, identifier: Apache-2.0}
  description: |
    The API of one agent, and of `fusebox dashboard` over a fleet. Times are milliseconds since the
    epoch and latencies are milliseconds. A change is in force when it is answered. A change that
    only some members of a fleet took is answered with 502 and a report on each in `deliveries`.
servers:
  - url: http://127.0.0.1:7070
security:
  - token: []
paths:
  /api/session:
    get:
      operationId: session
      summary: What this token may do
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Session'}
        default: {$ref: '#/components/responses/Problem'}
  /api/status:
    get:
      operationId: status
      summary: Who this is, its problems and its members
      parameters:
        - $ref: '#/components/parameters/instances'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Status'}
        default: {$ref: '#/components/responses/Problem'}
  /api/targets:
    get:
      operationId: targets
      summary: Every target, with totals since the start
      parameters:
        - $ref: '#/components/parameters/anyTarget'
        - $ref: '#/components/parameters/tester'
        - $ref: '#/components/parameters/instances'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {type: array, items: {$ref: '#/components/schemas/Target'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/histograms:
    get:
      operationId: histograms
      summary: Encoded histograms, to add or subtract
      parameters:
        - $ref: '#/components/parameters/anyTarget'
        - $ref: '#/components/parameters/tester'
        - $ref: '#/components/parameters/instances'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {type: array, items: {$ref: '#/components/schemas/Histograms'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/history:
    get:
      operationId: history
      summary: One target's past, with encoded histograms
      parameters:
        - $ref: '#/components/parameters/name'
        - $ref: '#/components/parameters/afterTime'
        - $ref: '#/components/parameters/instances'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {$ref: '#/components/schemas/History'}
        default: {$ref: '#/components/responses/Problem'}
  /api/hlog:
    get:
      operationId: histogramLog
      summary: One target's latencies as an HdrHistogram log
      description: >-
        Values are nanoseconds. The line with no tag holds all calls since the start, and those tagged
        ok, failed and fallback hold the same time by result. Those tagged seconds are the steps of history.
      parameters:
        - $ref: '#/components/parameters/name'
        - $ref: '#/components/parameters/instances'
      responses:
        '200':
          description: OK
          content:
            text/plain:
              schema: {type: string}
        default: {$ref: '#/components/responses/Problem'}
  /api/detail:
    get:
      operationId: detail
      summary: Everything about one target, ready to draw
      parameters:
        - $ref: '#/components/parameters/name'
        - $ref: '#/components/parameters/afterTime'
        - $ref: '#/components/parameters/reaches'
        - $ref: '#/components/parameters/instances'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Detail'}
        default: {$ref: '#/components/responses/Problem'}
  /api/events:
    get:
      operationId: events
      summary: What has changed, oldest first
      parameters:
        - $ref: '#/components/parameters/afterSeq'
        - $ref: '#/components/parameters/tester'
        - $ref: '#/components/parameters/instances'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {type: array, items: {$ref: '#/components/schemas/Event'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/insights:
    get:
      operationId: insights
      summary: Sentences that explain the present figures
      parameters:
        - $ref: '#/components/parameters/instances'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {type: array, items: {$ref: '#/components/schemas/Insight'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/stream:
    get:
      operationId: stream
      summary: Live frames, one JSON object a line
      description: >-
        The first frame comes at once and is full. Later ones come each second, or less often if
        making them would cost over about 1% of a core, and hold only the targets that changed. A client
        that falls behind misses frames and then gets a full one. At most 32 streams are open at once.
      responses:
        '200':
          description: OK
          content:
            application/x-ndjson:
              schema: {$ref: '#/components/schemas/Frame'}
        default: {$ref: '#/components/responses/Problem'}
  /api/faults:
    get:
      operationId: faults
      summary: The faults in force
      parameters:
        - $ref: '#/components/parameters/instances'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {type: array, items: {$ref: '#/components/schemas/Fault'}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: addFault
      summary: Put a fault in force
      parameters:
        - $ref: '#/components/parameters/instances'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/FaultSpec'}
      responses:
        '201':
          description: In force
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Fault'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: stopAll
      summary: End every fault and drill
      parameters:
        - $ref: '#/components/parameters/instances'
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/faults/ended:
    get:
      operationId: endedFaults
      summary: The faults that ended in the last 10 minutes
      parameters:
        - $ref: '#/components/parameters/instances'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {type: array, items: {$ref: '#/components/schemas/Fault'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/faults/{id}:
    delete:
      operationId: removeFault
      summary: End one fault
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/instances'
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/faults/{id}/renew:
    post:
      operationId: renewFault
      summary: Start a fault's lease again
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/for'
        - $ref: '#/components/parameters/instances'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Fault'}
        default: {$ref: '#/components/responses/Problem'}
  /api/settings:
    get:
      operationId: settings
      summary: Effective settings and their sources
      parameters:
        - $ref: '#/components/parameters/anyTarget'
        - $ref: '#/components/parameters/instances'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {type: array, items: {$ref: '#/components/schemas/Setting'}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: set
      summary: Change settings live, all or none
      parameters:
        - $ref: '#/components/parameters/instances'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SettingsChange'}
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: unset
      summary: Undo live changes that were made under this very pattern
      parameters:
        - $ref: '#/components/parameters/pattern'
        - $ref: '#/components/parameters/key'
        - $ref: '#/components/parameters/layer'
        - $ref: '#/components/parameters/instances'
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/settings/live:
    get:
      operationId: liveSettings
      summary: The live changes in force
      parameters:
        - $ref: '#/components/parameters/instances'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {type: array, items: {$ref: '#/components/schemas/Setting'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/settings/export:
    get:
      operationId: exportSettings
      summary: The config file's settings and the lasting live changes, as one file
      parameters:
        - $ref: '#/components/parameters/instances'
      responses:
        '200':
          description: OK
          content:
            application/yaml:
              schema: {type: string}
        default: {$ref: '#/components/responses/Problem'}
  /api/switches:
    get:
      operationId: switches
      summary: Feature switches and shedding
      parameters:
        - $ref: '#/components/parameters/instances'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Switches'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: switchFeature
      summary: Turn a feature off or on
      parameters:
        - $ref: '#/components/parameters/instances'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/FeatureChange'}
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/testers:
    get:
      operationId: testers
      summary: Who sends the header of a held fault, with their own counts and guards
      parameters:
        - $ref: '#/components/parameters/instances'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {type: array, items: {$ref: '#/components/schemas/Tester'}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: keepTester
      summary: Give the requests with a header their own guards and counts, with no fault
      parameters:
        - $ref: '#/components/parameters/instances'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TesterLease'}
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/traces:
    get:
      operationId: trace
      summary: The dependency calls that a tester's requests have made since its trace began
      parameters:
        - $ref: '#/components/parameters/tester'
        - $ref: '#/components/parameters/instances'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TraceReport'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: startTrace
      summary: Record a tester's dependency calls, and break chosen ones
      parameters:
        - $ref: '#/components/parameters/instances'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TraceOrder'}
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/shedding:
    post:
      operationId: shed
      summary: Start, replace or end shedding
      parameters:
        - $ref: '#/components/parameters/instances'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ShedChange'}
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/breakers:
    post:
      operationId: changeBreaker
      summary: Force or reset breakers
      parameters:
        - $ref: '#/components/parameters/instances'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/BreakerChange'}
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/changes:
    get:
      operationId: liveChanges
      summary: All that is not as deployed
      parameters:
        - $ref: '#/components/parameters/instances'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {type: array, items: {$ref: '#/components/schemas/LiveChange'}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: undoChange
      summary: Undo one change, on the instances that have it
      parameters:
        - $ref: '#/components/parameters/change'
        - $ref: '#/components/parameters/instances'
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/changes/extend:
    post:
      operationId: extendChange
      summary: Put off the end of a timed change
      parameters:
        - $ref: '#/components/parameters/change'
        - $ref: '#/components/parameters/by'
        - $ref: '#/components/parameters/instances'
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/changes/align:
    post:
      operationId: align
      summary: Bring a fleet's members in line with what was asked for
      parameters:
        - $ref: '#/components/parameters/instances'
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/guards:
    get:
      operationId: guards
      summary: Every kind of guard, in the order in which a call meets them
      parameters:
        - $ref: '#/components/parameters/instances'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {type: array, items: {$ref: '#/components/schemas/GuardDescription'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/guards/reset:
    post:
      operationId: resetGuards
      summary: Return every guard to its starting state
      parameters:
        - $ref: '#/components/parameters/instances'
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/methods:
    get:
      operationId: methods
      summary: Search the loaded methods
      parameters:
        - $ref: '#/components/parameters/search'
        - $ref: '#/components/parameters/instances'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {type: array, items: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /api/drills:
    get:
      operationId: drills
      summary: The running drill and the last few, newest first
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {type: array, items: {$ref: '#/components/schemas/Drill'}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: startDrill
      summary: Start a ready-made drill; one runs at a time
      parameters:
        - $ref: '#/components/parameters/instances'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/DrillRequest'}
      responses:
        '202':
          description: Started
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Drill'}
        default: {$ref: '#/components/responses/Problem'}
  /api/drills/{id}:
    get:
      operationId: drill
      summary: One drill's progress or result
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Drill'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: cancelDrill
      summary: Cancel a drill
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/drills/{id}/report:
    get:
      operationId: drillReport
      summary: A finished drill's report, as one HTML file
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '200':
          description: OK
          content:
            text/html:
              schema: {type: string}
        default: {$ref: '#/components/responses/Problem'}
  /api/audits:
    get:
      operationId: audits
      summary: The running audit and the last few, newest first
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {type: array, items: {$ref: '#/components/schemas/Audit'}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: startAudit
      summary: Start an audit; one drill or audit runs at a time
      parameters:
        - $ref: '#/components/parameters/instances'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/AuditRequest'}
      responses:
        '202':
          description: Started
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Audit'}
        default: {$ref: '#/components/responses/Problem'}
  /api/audits/{id}:
    get:
      operationId: audit
      summary: One audit's progress or result
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Audit'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: cancelAudit
      summary: Cancel an audit
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/audits/{id}/report:
    get:
      operationId: auditReport
      summary: A finished audit's report, as one HTML file
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '200':
          description: OK
          content:
            text/html:
              schema: {type: string}
        default: {$ref: '#/components/responses/Problem'}
  /api/audits/{id}/fixes:
    get:
      operationId: auditFixes
      summary: A finished audit's fixes that need no code, as a config file
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '200':
          description: OK
          content:
            application/yaml:
              schema: {type: string}
        default: {$ref: '#/components/responses/Problem'}
  /api/openapi.yaml:
    get:
      operationId: openApi
      summary: This file
      responses:
        '200':
          description: OK
          content:
            application/yaml:
              schema: {type: string}
        default: {$ref: '#/components/responses/Problem'}
  /metrics:
    get:
      operationId: metrics
      summary: Prometheus metrics
      parameters:
        - $ref: '#/components/parameters/instances'
      responses:
        '200':
          description: OK
          content:
            text/plain:
              schema: {type: string}
        default: {$ref: '#/components/responses/Problem'}
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: The read token is enough for GET.}
  responses:
    Problem:
      description: >-
        400 a bad request; 401 no token or a wrong one; 403 a read token, faults off, or a foreign
        Host or Origin; 404 no such thing; 409 a drill or audit is running; 413 a body over 64 KiB; 502 a
        member missed the change; 503 too many streams.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
  parameters:
    id:
      name: id
      in: path
      required: true
      description: 'As it was answered.'
      schema: {type: string}
    name:
      name: target
      in: query
      required: true
      description: 'A target''s exact name.'
      schema: {type: string}
    pattern:
      name: target
      in: query
      required: true
      description: 'The pattern that the change was made for.'
      schema: {type: string}
    tester:
      name: tester
      in: query
      description: 'A tester''s header, as NAME=VALUE: only its calls and its own guards. They have nothing recent.'
      schema: {type: string}
    anyTarget:
      name: target
      in: query
      description: 'A pattern; every target if left out.'
      schema: {type: string}
    search:
      name: pattern
      in: query
      required: true
      description: 'A pattern, or a word in the name.'
      schema: {type: string}
    key:
      name: key
      in: query
      description: 'The keys to undo; all if left out.'
      schema: {type: array, items: {type: string}}
    layer:
      name: layer
      in: query
      description: 'Which change goes where a timed one lies over a lasting one. Left out, TOP with a key, else BOTH.'
      schema: {enum: [TOP, TIMED, LASTING, BOTH]}
    for:
      name: for
      in: query
      description: 'A duration; the fault''s own lease if left out.'
      schema: {type: string}
    change:
      name: id
      in: query
      required: true
      description: 'The id of a change, as /api/changes gives it.'
      schema: {type: string}
    by:
      name: by
      in: query
      required: true
      description: 'A duration, such as 5m.'
      schema: {type: string}
    reaches:
      name: reaches
      in: query
      description: 'Targets that it calls through others. Their faults and breakers'' transitions are included.'
      schema: {type: array, items: {type: string}}
    afterTime:
      name: after
      in: query
      description: 'Only steps that began after this time.'
      schema: {type: integer}
    afterSeq:
      name: after
      in: query
      description: 'Only events above this sequence number.'
      schema: {type: integer}
    instances:
      name: instances
      in: query
      description: 'On a fleet, only these members: their ids, with commas between.'
      schema: {type: string}
  schemas:
    BreakerState: {enum: [CLOSED, OPEN, HALF_OPEN]}
    Level: {enum: [LOW, NORMAL, CRITICAL]}
    EncodedHistogram:
      description: >-
        An HdrHistogram of nanoseconds with two significant digits, in HdrHistogram's compressed
        encoding, version 2. In Java, Histogram.fromString reads it.
      type: string
      contentEncoding: base64
    Row:
      description: >-
        [name, calls, recent.rate, recent.outcomes as ten counts in the order of Outcomes,
        recent.fallbacks, recent.injected, recent.latency.p50, recent.latency.p99, breaker.state,
        outcomes.failed + outcomes.timedOut, the sum of the refused outcomes, sent]
      type: array
      minItems: 12
      maxItems: 12
    Problem:
      description: 'RFC 9457.'
      type: object
      required: [title, status, detail]
      properties:
        type: {type: string}
        title: {type: string}
        detail: {type: string}
        status: {type: integer}
        deliveries: {type: array, items: {$ref: '#/components/schemas/Delivery'}}
    Delivery:
      type: object
      properties:
        instance: {type: string}
        error: {type: [string, 'null'], description: 'Null if the member took the change.'}
    Session:
      type: object
      properties:
        canWrite: {type: boolean}
        fleet: {type: boolean}
    Status:
      type: object
      properties:
        pid: {type: integer}
        name: {type: string}
        version: {type: string}
        startedAt: {type: integer}
        faultsAllowed: {type: boolean}
        problems: {type: array, items: {$ref: '#/components/schemas/AgentProblem'}}
        notHooked: {type: array, items: {type: string}}
        redis: {$ref: '#/components/schemas/Redis'}
        stopAlls: {type: integer}
        members: {type: array, items: {$ref: '#/components/schemas/Member'}}
    AgentProblem:
      type: object
      properties:
        kind: {enum: [ANNOTATION, CONFIG, HOOK, REDIS, AGENT]}
        subject: {type: string}
        message: {type: string}
    Redis:
      type: object
      properties:
        mode: {enum: [NONE, SHARED, LOCAL_SHARE]}
        address: {type: [string, 'null']}
        instances: {type: integer}
        error: {type: [string, 'null']}
    Member:
      type: object
      properties:
        id: {type: string}
        status: {oneOf: [{$ref: '#/components/schemas/Status'}, {type: 'null'}], description: 'What it last said.'}
        error: {type: [string, 'null'], description: 'Null if it answers.'}
        restarts: {type: integer}
        missed: {type: array, items: {type: string}, description: 'How it differs from what was asked for through this dashboard, a phrase for each change.'}
    Outcomes:
      type: object
      properties:
        ok: {type: integer}
        failed: {type: integer}
        timedOut: {type: integer}
        limited: {type: integer}
        open: {type: integer}
        full: {type: integer}
        shed: {type: integer}
        'off': {type: integer}
        ignored: {type: integer}
        cancelled: {type: integer}
    Latency:
      description: 'With a count of 0 the rest are null.'
      type: object
      properties:
        count: {type: integer}
        p50: {type: [number, 'null']}
        p90: {type: [number, 'null']}
        p99: {type: [number, 'null']}
        max: {type: [number, 'null']}
    Target:
      type: object
      required: [name, calls, outcomes, fallbacks, retries, injected, latency]
      properties:
        name: {type: string}
        kind: {enum: [ROUTE, HTTP, GRPC, JDBC, REDIS, KAFKA, TCP, RESILIENCE4J, SENTINEL, METHOD]}
        signature: {type: string}
        calls: {type: integer, description: 'The sum of the outcomes.'}
        outcomes: {$ref: '#/components/schemas/Outcomes'}
        fallbacks: {type: integer}
        stale: {type: integer}
        retries: {type: integer}
        injected: {type: integer}
        attempts: {type: integer, description: 'Calls that were not refused, plus retries.'}
        sent: {type: integer, description: 'Attempts that reached the body or the wire.'}
        wouldRefuse: {type: integer, description: 'Refusals that observe-only mode held back.'}
        latency: {$ref: '#/components/schemas/Latency'}
        recent: {$ref: '#/components/schemas/Recent'}
        guards: {type: array, items: {type: string}}
        breaker: {oneOf: [{$ref: '#/components/schemas/Breaker'}, {type: 'null'}]}
        limiters: {type: array, items: {$ref: '#/components/schemas/Limiter'}}
        bulkhead: {oneOf: [{$ref: '#/components/schemas/Bulkhead'}, {type: 'null'}]}
        dependencies: {type: array, items: {type: string}}
        fallbackDependencies: {type: array, items: {type: string}}
        wires: {type: array, items: {$ref: '#/components/schemas/Wire'}}
        failures: {type: array, items: {$ref: '#/components/schemas/Failures'}, description: 'How it has failed in the last minute, the most frequent first.'}
        addresses: {type: array, items: {type: string}, description: 'For a service behind a load balancer, the hosts and ports that it has called.'}
    Failures:
      description: 'A run of like failures. It ends once a minute has passed without one, or ten seconds in which a call succeeded.'
      type: object
      properties:
        cause:
          type: object
          properties:
            kind: {enum: [STATUS, TIMEOUT, HANGING, ABANDONED, CONNECTION_REFUSED, CONNECTION_LOST, UNKNOWN_HOST, EXCEPTION, RESULT]}
            detail: {type: [string, 'null'], description: 'The status, or the class of the exception. Never a message.'}
        dependency: {type: [string, 'null'], description: 'For a route or a method, the dependency or method beneath it that failed first.'}
        count: {type: integer, description: 'For HANGING, 1 for each instance.'}
        since: {type: integer, description: 'When the first failure came, or the hanging call began.'}
        last: {type: integer}
        testers: {type: boolean, description: 'These are failures of testers'' requests, which form runs of their own.'}
    Wire:
      description: 'The calls that a target makes to another. calls / callerCalls is the mean for each request or call.'
      type: object
      required: [to, source, calls, callerCalls]
      properties:
        to: {type: string}
        source: {enum: [BODY, FALLBACK, REQUEST], description: 'BODY and FALLBACK are direct calls, in a sample. REQUEST is every dependency call made for a route.'}
        calls: {type: integer}
        callerCalls: {type: integer, description: 'The calls of the caller that were watched, including those that made none.'}
    Recent:
      description: 'The last 10 seconds.'
      type: object
      properties:
        rate: {type: number, description: 'Calls a second.'}
        outcomes: {$ref: '#/components/schemas/Outcomes'}
        fallbacks: {type: integer}
        retries: {type: integer}
        injected: {type: integer}
        latency: {$ref: '#/components/schemas/Latency'}
    Breaker:
      type: object
      properties:
        state: {$ref: '#/components/schemas/BreakerState'}
        forced: {type: boolean}
        calls: {type: integer}
        minCalls: {type: integer}
        failureRate: {type: number}
        slowRate: {type: number}
        openForMillis: {type: integer}
        nextOpenForMillis: {type: integer, description: 'The open time if the next probe fails; 0 unless it grows.'}
        keys:
          type: [object, 'null']
          description: With a breaker for each key. The other fields are then those of the key in the worst state.
          properties:
            per: {type: string}
            count: {type: integer}
            notClosed: {type: integer}
            overflowed: {type: integer}
    Limiter:
      type: object
      properties:
        rate: {type: string}
        algorithm: {type: string}
        shared: {type: boolean}
        per: {type: [string, 'null']}
        keys: {type: integer}
        overflowed: {type: integer}
        warmUpPercent: {type: [integer, 'null'], description: 'How much of its rate it admits now, if it has a warm-up and no keys.'}
    Bulkhead:
      type: object
      properties:
        size: {type: integer}
        inUse: {type: integer}
        waiting: {type: integer}
        adaptive: {oneOf: [{$ref: '#/components/schemas/AdaptiveLimit'}, {type: 'null'}]}
    AdaptiveLimit:
      description: 'How an adaptive bulkhead came by its size. Latencies are means, in milliseconds.'
      type: object
      properties:
        ceiling: {type: integer}
        reason: {$ref: '#/components/schemas/LimitReason'}
        latency: {type: [number, 'null']}
        baseline: {type: [number, 'null'], description: 'What calls take when they do not queue.'}
        moves: {type: array, items: {$ref: '#/components/schemas/LimitMove'}, description: 'The latest large changes, oldest first.'}
    LimitMove:
      type: object
      properties:
        time: {type: integer}
        from: {type: integer}
        to: {type: integer}
        reason: {$ref: '#/components/schemas/LimitReason'}
        latency: {type: number}
        baseline: {type: number}
    LimitReason:
      enum: [STARTING, DEMAND, LATENCY_LOW, LATENCY_HIGH, TIMEOUTS, STALLED, PROBING, PROBED, SLOWER]
    Histograms:
      type: object
      properties:
        target: {type: string}
        ok: {$ref: '#/components/schemas/EncodedHistogram'}
        failed: {$ref: '#/components/schemas/EncodedHistogram'}
        fallback: {$ref: '#/components/schemas/EncodedHistogram'}
        recent: {$ref: '#/components/schemas/EncodedHistogram'}
    History:
      description: 'Steps of 100 ms for 30 s, and of 1 s for 10 minutes. Idle steps may be left out.'
      type: object
      properties:
        fine: {type: array, items: {$ref: '#/components/schemas/Step'}}
        seconds: {type: array, items: {$ref: '#/components/schemas/Step'}}
    Step:
      type: object
      properties:
        time: {type: integer}
        outcomes: {$ref: '#/components/schemas/Outcomes'}
        fallbacks: {type: integer}
        retries: {type: integer}
        injected: {type: integer}
        attempts: {type: integer}
        sent: {type: integer}
        breaker: {oneOf: [{$ref: '#/components/schemas/BreakerState'}, {type: 'null'}]}
        latency: {$ref: '#/components/schemas/EncodedHistogram'}
        limit: {type: [integer, 'null'], description: 'The size of an adaptive bulkhead at its end.'}
    Point:
      description: 'A step, with percentiles.'
      type: object
      properties:
        time: {type: integer}
        outcomes: {$ref: '#/components/schemas/Outcomes'}
        fallbacks: {type: integer}
        retries: {type: integer}
        injected: {type: integer}
        attempts: {type: integer}
        sent: {type: integer}
        breaker: {oneOf: [{$ref: '#/components/schemas/BreakerState'}, {type: 'null'}]}
        latency: {$ref: '#/components/schemas/Latency'}
        limit: {type: [integer, 'null'], description: 'The size of an adaptive bulkhead at its end.'}
    Band:
      description: 'The time during which a fault applied.'
      type: object
      properties:
        id: {type: string}
        effect: {type: string}
        note: {type: [string, 'null']}
        from: {type: integer}
        to: {type: [integer, 'null'], description: 'Null while it is in force.'}
    Bin:
      type: object
      properties:
        upToMs: {type: number}
        count: {type: integer}
    Spread:
      type: object
      properties:
        latency: {$ref: '#/components/schemas/Latency'}
        bins: {type: array, items: {$ref: '#/components/schemas/Bin'}}
    Detail:
      type: object
      properties:
        now: {type: integer}
        target: {$ref: '#/components/schemas/Target'}
        fine: {type: array, items: {$ref: '#/components/schemas/Point'}}
        seconds: {type: array, items: {$ref: '#/components/schemas/Point'}}
        bands: {type: array, items: {$ref: '#/components/schemas/Band'}}
        ok: {$ref: '#/components/schemas/Spread'}
        failed: {$ref: '#/components/schemas/Spread'}
        fallback: {$ref: '#/components/schemas/Spread'}
        settings: {type: array, items: {$ref: '#/components/schemas/Setting'}}
        events: {type: array, items: {$ref: '#/components/schemas/Event'}, description: 'The last 200.'}
        insights: {type: array, items: {$ref: '#/components/schemas/Insight'}}
    Event:
      type: object
      properties:
        seq: {type: integer}
        time: {type: integer}
        target: {type: [string, 'null']}
        type: {enum: [BREAKER_OPENED, BREAKER_HALF_OPENED, BREAKER_CLOSED, FAULT_ADDED, FAULT_ENDED, STOP_ALL, SETTING, SWITCH, CONFIG, REDIS, PROBLEM, INSTANCE]}
        message: {type: string}
        instance: {type: [string, 'null']}
    Insight:
      type: object
      properties:
        kind: {type: string, description: 'Stays the same while the figures in the sentence change.'}
        severity: {enum: [INFO, WARNING, CRITICAL]}
        target: {type: [string, 'null']}
        fault: {type: [string, 'null'], description: 'The id of the fault that it is about.'}
        sentence: {type: string}
        since: {type: [integer, 'null'], description: 'When the failures that it is about began.'}
        affected: {type: array, items: {type: string}, description: 'The routes, and then the methods, that these failures hurt.'}
    Frame:
      type: object
      required: [now, intervalMillis, full]
      properties:
        now: {type: integer}
        intervalMillis: {type: integer, description: 'When to expect the next frame.'}
        full: {type: boolean, description: 'Forget all earlier targets and events.'}
        error: {type: string, description: 'Why nothing could be read. Only now, intervalMillis and full come with it.'}
        status: {$ref: '#/components/schemas/Status'}
        faults: {type: array, items: {$ref: '#/components/schemas/Fault'}}
        commands: {type: object, additionalProperties: {type: string}, description: 'Each fault as a command line, by id.'}
        switches: {$ref: '#/components/schemas/Switches'}
        liveSettings: {type: array, items: {$ref: '#/components/schemas/Setting'}}
        changes: {type: array, items: {$ref: '#/components/schemas/LiveChange'}}
        testers:
          type: array
          items:
            type: object
            properties:
              header: {type: string}
              recovering: {type: boolean}
              guards:
                description: 'The tester''s own, on each target that it has called.'
                type: array
                items:
                  type: object
                  properties:
                    target: {type: string}
                    breaker: {oneOf: [{$ref: '#/components/schemas/Breaker'}, {type: 'null'}]}
                    bulkhead: {oneOf: [{$ref: '#/components/schemas/Bulkhead'}, {type: 'null'}]}
        breakers:
          description: 'In a fleet, by member: how many breakers it has, and how many are not closed.'
          type: object
          additionalProperties: {type: object, properties: {all: {type: integer}, open: {type: integer}}}
        insights: {type: array, items: {$ref: '#/components/schemas/Insight'}}
        events: {type: array, items: {$ref: '#/components/schemas/Event'}, description: 'New ones, or the last 200 in a full frame.'}
        drills: {type: array, items: {$ref: '#/components/schemas/Drill'}}
        targets: {type: array, items: {$ref: '#/components/schemas/Target'}, description: 'New ones, and those whose guards, forcing, dependencies or ways of failing changed.'}
        rows: {type: array, items: {$ref: '#/components/schemas/Row'}, description: 'The others whose figures changed.'}
        removed: {type: array, items: {type: string}}
    FaultSpec:
      description: 'It needs a delay, or one effect such as error or status, or both.'
      type: object
      required: [target]
      properties: # Generated by scripts/schemas.
        id: {type: string, description: "Chosen by the agent if left out."}
        target: {type: string, description: "A method, a route or a dependency; * matches anything."}
        delay: {type: string, examples: [300ms], description: "Delay each call."}
        jitter: {type: string, examples: [300ms], description: "Vary the delay either way."}
        capacity: {type: integer, description: "With a delay: serve only so many calls at once, and queue the rest."}
        hang: {type: boolean, description: "Hold each call until the fault ends."}
        error: {type: [boolean, string], description: "Throw this exception, or else the target's natural error."}
        status: {type: [integer, string], description: "Answer an HTTP or gRPC status."}
        return: {type: [string, number, boolean, 'null'], description: "Return null, empty or a literal, without running the method."}
        reset: {type: boolean, description: "Reset the connection."}
        truncate: {type: boolean, description: "Break an HTTP reply's body off halfway."}
        drip: {type: string, examples: [300ms], description: "Start an HTTP reply at once, and make its body take this long."}
        twice: {type: boolean, description: "Give a Kafka consumer the record again."}
        down: {type: boolean, description: "Act as if the dependency were stopped."}
        body: {type: string, description: "The body that goes with the status."}
        percent: {type: number, minimum: 0, maximum: 100, description: "The share of calls to hit (100)."}
        first: {type: integer, description: "Hit no more than so many calls."}
        nth: {type: integer, description: "Hit only the Nth matching call."}
        seed: {type: integer, description: "Make percent and jitter repeatable."}
        method: {type: string, description: "Only this HTTP method."}
        path: {type: string, description: "Only these HTTP paths."}
        verb: {type: string, description: "Only this SQL verb, or CONNECT for getting a connection."}
        command: {type: string, description: "Only this Redis command, or Kafka's send, poll or commit."}
        whenHeader: {type: string, description: "Only while serving a request that came with this header."}
        for: {type: string, examples: [300ms], description: "The lease (5m; 24h at most)."}
        note: {type: string, description: "Why, for the log and the page."}
    Fault:
      allOf: [{$ref: '#/components/schemas/FaultSpec'}]
      type: object
      required: [id, hits]
      properties:
        hits: {type: integer}
        matched: {type: array, items: {type: string}}
        startedAt: {type: integer}
        remainingMillis: {type: integer}
        endedAt: {type: integer}
        instances: {type: array, items: {type: string}, description: 'On a fleet, the members that hold it.'}
    Setting:
      type: object
      properties:
        target: {type: string}
        key: {type: string}
        value: {type: string}
        source: {enum: [DEFAULT, ANNOTATION, FILE, LIVE, LIBRARY]}
        remainingMillis: {type: [integer, 'null']}
        note: {type: [string, 'null']}
    SettingsChange:
      type: object
      required: [target, values]
      properties:
        target: {type: string}
        values: {$ref: '#/components/schemas/SettingValues'}
        for: {type: [string, 'null'], description: 'A duration. Left out, it lasts until it is undone.'}
        note: {type: [string, 'null']}
    SettingValues:
      description: 'Values by key. A guard''s name alone stands for its value, and rateLimited.2 for a second limit.'
      type: object
      additionalProperties: {type: [string, number, boolean]}
      properties: # Generated by scripts/schemas.
        observed.enabled: {"description":"False turns the guard off.","enum":[true,false,"true","false","on","off","yes","no"],"default":true}
        fallback.value: {"description":"The fallback method's name.","type":["string"]}
        fallback.in: {"description":"A class that has it as a static method.","type":["string"]}
        fallback.lastGood: {"description":"For how long the last good result may be served.","type":["integer","string"],"pattern":"^(0|none|[0-9.].*[a-zA-Z]|[Pp].*|)$","minimum":0,"maximum":0}
        fallback.sameForAll: {"description":"The result does not depend on who is asking.","enum":[true,false,"true","false","on","off","yes","no"],"default":false}
        fallback.return: {"description":"What a method returns in place of a fallback method: null, empty or a literal.","type":["string","number","boolean"]}
        fallback.on: {"description":"The exceptions that count, subclasses included.","type":["string"],"default":"java.lang.Exception"}
        fallback.ignore: {"description":"The exceptions that do not count. It wins over on.","type":["string"]}
        fallback.status: {"description":"The fixed answer's status.","type":["integer","string"],"pattern":"^[0-9_]+%?$","minimum":200,"maximum":599,"default":200}
        fallback.body: {"description":"The fixed answer's body.","type":["string"]}
        fallback.contentType: {"description":"The body's media type.","type":["string"]}
        fallback.methods: {"description":"The HTTP methods that a status under 400 may answer.","type":["string"]}
        fallback.enabled: {"description":"False turns the guard off.","enum":[true,false,"true","false","on","off","yes","no"],"default":true}
        switchable.value: {"description":"The feature's name.","type":["string"]}
        switchable.enabled: {"description":"False turns the guard off.","enum":[true,false,"true","false","on","off","yes","no"],"default":true}
        priority.value: {"description":"Who is refused first.","enum":["LOW","NORMAL","CRITICAL"],"default":"NORMAL"}
        priority.enabled: {"description":"False turns the guard off.","enum":[true,false,"true","false","on","off","yes","no"],"default":true}
        retry.attempts: {"description":"Attempts, the first included.","type":["integer","string"],"pattern":"^[0-9_]+%?$","minimum":1,"default":3}
        retry.backoff: {"description":"The first pause. It doubles.","type":["integer","string"],"pattern":"^(0|none|[0-9.].*[a-zA-Z]|[Pp].*|)$","minimum":0,"maximum":0,"default":"100ms"}
        retry.maxBackoff: {"description":"The longest pause.","type":["integer","string"],"pattern":"^(0|none|[0-9.].*[a-zA-Z]|[Pp].*|)$","minimum":0,"maximum":0}
        retry.maxDuration: {"description":"No attempt starts later than this after the first.","type":["integer","string"],"pattern":"^(0|none|[0-9.].*[a-zA-Z]|[Pp].*|)$","minimum":0,"maximum":0}
        retry.budget: {"description":"Retries stay under this per cent of recent calls.","type":["integer","string"],"pattern":"^[0-9_]+%?$","minimum":0,"maximum":10000,"default":20}
        retry.on: {"description":"The exceptions that count, subclasses included.","type":["string"],"default":"java.lang.Exception"}
        retry.ignore: {"description":"The exceptions that do not count. It wins over on.","type":["string"]}
        retry.failWhen: {"description":"A method that judges the result or the exception.","type":["string"]}
        retry.retryAfter: {"description":"A method that gives the pause for a result or an exception.","type":["string"]}
        retry.enabled: {"description":"False turns the guard off.","enum":[true,false,"true","false","on","off","yes","no"],"default":true}
        circuitBreaker.failureRate: {"description":"The per cent of failed calls that opens it.","type":["integer","string"],"pattern":"^[0-9_]+%?$","minimum":1,"maximum":100,"default":50}
        circuitBreaker.window: {"description":"A number of calls, or a duration.","type":["integer","string"],"default":100}
        circuitBreaker.minCalls: {"description":"It judges no fewer calls than this.","type":["integer","string"],"pattern":"^[0-9_]+%?$","minimum":1}
        circuitBreaker.slowCall: {"description":"A call that takes longer is slow.","type":["integer","string"],"pattern":"^(0|none|[0-9.].*[a-zA-Z]|[Pp].*|)$","minimum":0,"maximum":0}
        circuitBreaker.slowRate: {"description":"The per cent of slow calls that opens it.","type":["integer","string"],"pattern":"^[0-9_]+%?$","minimum":1,"maximum":100,"default":50}
        circuitBreaker.openFor: {"description":"How long it refuses every call.","type":["integer","string"],"pattern":"^(0|none|[0-9.].*[a-zA-Z]|[Pp].*|)$","minimum":0,"maximum":0,"default":"10s"}
        circuitBreaker.maxOpenFor: {"description":"The open time doubles after each failed probe, up to this.","type":["integer","string"],"pattern":"^(0|none|[0-9.].*[a-zA-Z]|[Pp].*|)$","minimum":0,"maximum":0}
        circuitBreaker.probes: {"description":"The trial calls that must succeed.","type":["integer","string"],"pattern":"^[0-9_]+%?$","minimum":1,"default":3}
        circuitBreaker.on: {"description":"The exceptions that count, subclasses included.","type":["string"],"default":"java.lang.Exception"}
        circuitBreaker.ignore: {"description":"The exceptions that do not count. It wins over on.","type":["string"]}
        circuitBreaker.failWhen: {"description":"A method that judges the result or the exception.","type":["string"]}
        circuitBreaker.per: {"description":"A @Key's name, or a parameter such as arg0.userId. On a route: ip, header.NAME or path.NAME.","type":["string"]}
        circuitBreaker.maxKeys: {"description":"How many keys have a breaker of their own.","type":["integer","string"],"pattern":"^[0-9_]+%?$","minimum":1,"default":10000}
        circuitBreaker.name: {"description":"Guards of one name share their state.","type":["string"]}
        circuitBreaker.observeOnly: {"description":"Count what the guard would refuse, and refuse nothing.","enum":[true,false,"true","false","on","off","yes","no"],"default":false}
        circuitBreaker.enabled: {"description":"False turns the guard off.","enum":[true,false,"true","false","on","off","yes","no"],"default":true}
        rateLimited.value: {"description":"The rate, such as 100/s, 600/m or 5/10s.","type":"string","pattern":"/"}
        rateLimited.algorithm: {"description":"How permits are counted.","enum":["TOKEN_BUCKET","SLIDING_WINDOW","FIXED_WINDOW","LEAKY_BUCKET"],"default":"TOKEN_BUCKET"}
        rateLimited.burst: {"description":"The permits that a token bucket can save up.","type":["integer","string"],"pattern":"^[0-9_]+%?$","minimum":1}
        rateLimited.maxWait: {"description":"How long a call may wait for a permit.","type":["integer","string"],"pattern":"^(0|none|[0-9.].*[a-zA-Z]|[Pp].*|)$","minimum":0,"maximum":0}
        rateLimited.warmUp: {"description":"After idling, the rate climbs from a third of itself over this time.","type":["integer","string"],"pattern":"^(0|none|[0-9.].*[a-zA-Z]|[Pp].*|)$","minimum":0,"maximum":0}
        rateLimited.per: {"description":"A @Key's name, or a parameter such as arg0.userId. On a route: ip, header.NAME or path.NAME.","type":["string"]}
        rateLimited.maxKeys: {"description":"How many keys have a bucket of their own.","type":["integer","string"],"pattern":"^[0-9_]+%?$","minimum":1,"default":100000}
        rateLimited.cost: {"description":"The permits that a call takes.","type":["integer","string"],"pattern":"^[0-9_]+%?$","minimum":1,"default":1}
        rateLimited.shared: {"description":"One limit for all instances, in Redis.","enum":[true,false,"true","false","on","off","yes","no"],"default":false}
        rateLimited.name: {"description":"Guards of one name share their state.","type":["string"]}
        rateLimited.observeOnly: {"description":"Count what the guard would refuse, and refuse nothing.","enum":[true,false,"true","false","on","off","yes","no"],"default":false}
        rateLimited.enabled: {"description":"False turns the guard off.","enum":[true,false,"true","false","on","off","yes","no"],"default":true}
        timeout.value: {"description":"The limit for each attempt, such as 500ms.","type":["integer","string"],"pattern":"^(0|none|[0-9.].*[a-zA-Z]|[Pp].*|)$","minimum":0,"maximum":0}
        timeout.observeOnly: {"description":"Count what the guard would refuse, and refuse nothing.","enum":[true,false,"true","false","on","off","yes","no"],"default":false}
        timeout.enabled: {"description":"False turns the guard off.","enum":[true,false,"true","false","on","off","yes","no"],"default":true}
        bulkhead.value: {"description":"Calls at once.","type":["integer","string"],"pattern":"^[0-9_]+%?$","minimum":1}
        bulkhead.adaptive: {"description":"The size follows latency, and value is its ceiling.","enum":[true,false,"true","false","on","off","yes","no"],"default":false}
        bulkhead.maxWait: {"description":"How long a call may wait for a slot.","type":["integer","string"],"pattern":"^(0|none|[0-9.].*[a-zA-Z]|[Pp].*|)$","minimum":0,"maximum":0,"default":"0s"}
        bulkhead.isolation: {"description":"Which thread runs the body.","enum":["SEMAPHORE","THREAD_POOL"],"default":"SEMAPHORE"}
        bulkhead.queue: {"description":"How many calls may wait for a slot.","type":["integer","string"],"pattern":"^[0-9_]+%?$","minimum":0,"default":0}
        bulkhead.per: {"description":"A @Key's name, or a parameter such as arg0.userId. On a route: ip, header.NAME or path.NAME.","type":["string"]}
        bulkhead.name: {"description":"Guards of one name share their state.","type":["string"]}
        bulkhead.observeOnly: {"description":"Count what the guard would refuse, and refuse nothing.","enum":[true,false,"true","false","on","off","yes","no"],"default":false}
        bulkhead.enabled: {"description":"False turns the guard off.","enum":[true,false,"true","false","on","off","yes","no"],"default":true}
    LiveChange:
      type: object
      required: [id, kind, subject, key, value]
      properties:
        id: {type: string, description: 'The same on every instance that has this change.'}
        kind: {enum: [FAULT, BREAKER, FEATURE, SHEDDING, SETTING]}
        subject: {type: string, description: 'A pattern, a target, a feature, or the level of a shedding.'}
        key: {type: string, description: 'A setting''s key or a fault''s id; otherwise empty.'}
        value: {type: string}
        remainingMillis: {type: [integer, 'null'], description: 'Null if it lasts until it is undone.'}
        note: {type: [string, 'null']}
        whenHeader: {type: [string, 'null'], description: 'The header of the tester whose requests alone it hits.'}
        fault: {oneOf: [{$ref: '#/components/schemas/Fault'}, {type: 'null'}]}
        instances: {type: array, items: {type: string}, description: 'In a fleet, the members that have it, or had it when they last answered.'}
    GuardDescription:
      type: object
      required: [key, title, attributes, modes]
      properties:
        key: {type: string, examples: [circuitBreaker]}
        title: {type: string}
        attributes:
          description: 'Setting any that applies to a target adds the guard to it.'
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              description: {type: string}
              defaultValue: {type: [string, 'null']}
              choices: {type: array, items: {type: string}}
              targets: {type: array, items: {type: string}, description: 'The kinds of target on which it can be set.'}
        modes:
          description: 'Ways to run the guard, and the attributes that choose each.'
          type: array
          items:
            type: object
            properties:
              title: {type: string}
              values: {type: object, additionalProperties: {type: string}}
    Switches:
      type: object
      properties:
        features: {type: array, items: {$ref: '#/components/schemas/Feature'}}
        shedding: {oneOf: [{$ref: '#/components/schemas/Shedding'}, {type: 'null'}]}
        held: {type: array, items: {$ref: '#/components/schemas/HeldSwitches'}}
    HeldSwitches:
      description: 'The features that are off, and the shedding, for requests with one header only.'
      type: object
      properties:
        header: {type: string}
        features: {type: array, items: {$ref: '#/components/schemas/Feature'}}
        shedding: {oneOf: [{$ref: '#/components/schemas/Shedding'}, {type: 'null'}]}
    Feature:
      type: object
      properties:
        name: {type: string}
        'on': {type: boolean}
        targets: {type: array, items: {type: string}}
        remainingMillis: {type: [integer, 'null']}
        note: {type: [string, 'null']}
    Shedding:
      type: object
      properties:
        level: {$ref: '#/components/schemas/Level'}
        percent: {type: integer}
        remainingMillis: {type: [integer, 'null']}
        note: {type: [string, 'null']}
    FeatureChange:
      type: object
      required: [feature, 'on']
      properties:
        feature: {type: string}
        'on': {type: boolean}
        for: {type: [string, 'null'], description: 'A duration. Left out, it lasts until it is undone.'}
        note: {type: [string, 'null']}
        whenHeader: {type: [string, 'null'], description: 'NAME=VALUE. Holds it to the requests that arrive with this header.'}
    Tester:
      type: object
      required: [header, recovering, targets]
      properties:
        header: {type: string, description: 'NAME=VALUE, with the name in lower case.'}
        recovering: {type: boolean, description: 'Its faults have ended, and it lasts until its guards are well.'}
        targets: {type: array, items: {$ref: '#/components/schemas/Target'}, description: 'Those that its requests have called.'}
    TesterLease:
      type: object
      required: [header, for]
      properties:
        header: {type: string, description: 'NAME=VALUE.'}
        for: {type: string, description: 'A duration. Send it again to renew it, or with 1ns to end it.'}
    TraceOrder:
      type: object
      required: [header, for]
      properties:
        header: {type: string, description: 'NAME=VALUE.'}
        for: {type: string, description: 'A duration, which POST /api/testers renews.'}
        breakage:
          type: [object, 'null']
          required: [signature, nth, times, fault]
          properties:
            signature: {type: string, description: 'That of the calls to hit.'}
            nth: {type: integer, description: 'The first of them to hit, from 1.'}
            times: {type: integer, description: 'How many in a row to hit.'}
            fault: {$ref: '#/components/schemas/FaultSpec'}
        follow: {type: array, items: {type: string}, description: 'HTTP requests to these, as host:port, are given the header.'}
    TraceReport:
      type: object
      properties:
        requests: {type: integer}
        calls: {type: array, items: {$ref: '#/components/schemas/TracedCall'}}
        truncated: {type: boolean, description: 'There were more than 1,000 calls.'}
        exceptions:
          type: array
          description: The root causes of the exceptions that left a handler.
          items:
            type: object
            properties:
              types: {type: array, items: {type: string}, description: 'The class, and then its superclasses.'}
              line: {type: [string, 'null']}
        hosts: {type: array, items: {type: string}, description: 'The Host headers of all requests since the trace began.'}
    TracedCall:
      type: object
      properties:
        target: {type: string}
        signature: {type: string, description: 'The same for calls that ask the same of one target.'}
        verb: {type: string, description: 'The HTTP method, SQL verb or Redis command.'}
        statement: {type: [string, 'null'], description: 'The SQL, up to its first value.'}
        client: {type: string, description: 'The class in which the call began.'}
        lines: {type: array, items: {type: string}, description: 'The frames of the application, innermost first.'}
        startedAt: {type: number, description: 'Milliseconds since the epoch.'}
        millis: {type: number}
        outcome: {type: [string, 'null'], description: 'Null while the call is in progress.'}
        status: {type: integer, description: '0 for none.'}
        hit: {type: boolean}
        sent: {type: boolean}
        afterAnswerMillis: {type: number}
        write:
          type: [object, 'null']
          properties:
            key: {type: [string, 'null'], description: 'A digest of the idempotency key.'}
            content: {type: [string, 'null'], description: 'A digest of the body; null if it was not seen whole.'}
        transaction: {type: integer, description: '0 outside a transaction.'}
    ShedChange:
      type: object
      required: [level, percent]
      properties:
        level: {$ref: '#/components/schemas/Level'}
        percent: {type: integer, description: '0 ends the shedding.'}
        for: {type: [string, 'null'], description: 'A duration. Left out, a shedding at the same level keeps its end, and a new one has none.'}
        lasting: {type: boolean, description: 'Drops the end that the shedding in force has.'}
        note: {type: [string, 'null']}
        whenHeader: {type: [string, 'null'], description: 'NAME=VALUE. Holds it to the requests that arrive with this header.'}
    BreakerChange:
      type: object
      required: [target, action]
      properties:
        target: {type: string}
        action: {enum: [OPEN, CLOSE, RESET]}
        note: {type: [string, 'null']}
    DrillRequest:
      type: object
      required: [kind]
      properties:
        kind: {enum: [breaker, limiter, fallback, knee, overload]}
        target: {type: [string, 'null'], description: 'Not for knee.'}
        url: {type: [string, 'null'], description: 'Several with spaces between, one for each instance. Not with the option watch.'}
        method: {type: [string, 'null']}
        headers: {type: object, additionalProperties: {type: string}}
        body: {type: [string, 'null']}
        rate: {type: [string, 'null'], description: 'Such as 50/s. Left out, it comes from the settings.'}
        options: {type: object, additionalProperties: {type: string}, description: 'The other flags of fusebox drill, such as expectRate.'}
        settings: {type: object, additionalProperties: {type: string}, description: 'Changes to the target''s settings while the drill runs.'}
        tester: {type: [string, 'null'], description: 'NAME=VALUE: the header of the tester whose drill it is.'}
    Drill:
      type: object
      properties:
        id: {type: string}
        kind: {type: string}
        target: {type: [string, 'null']}
        startedAt: {type: integer}
        state: {enum: [RUNNING, PASSED, FAILED, COULD_NOT_RUN]}
        progress: {type: array, items: {type: string}, description: 'The last 50 lines.'}
        criteria: {type: array, items: {$ref: '#/components/schemas/Criterion'}}
        conclusion: {type: [string, 'null']}
        hasReport: {type: boolean}
        cancelled: {type: boolean}
        tester: {type: [string, 'null']}
    AuditRequest:
      type: object
      required: [requests]
      properties:
        requests:
          type: array
          minItems: 1
          items:
            type: object
            required: [url]
            properties:
              url: {type: string}
              method: {type: [string, 'null'], description: 'Left out, it is GET, or POST if there is a body.'}
              headers: {type: [object, 'null'], additionalProperties: {type: string}}
              body: {type: [string, 'null']}
        patience: {type: [string, 'null'], description: 'How long a hung call may hold a request; 10s by default.'}
    Audit:
      type: object
      properties:
        id: {type: string}
        startedAt: {type: integer}
        running: {type: boolean}
        cancelled: {type: boolean}
        progress: {type: array, items: {type: string}, description: 'The last 50 lines.'}
        result: {type: object, description: 'What it has found so far, as fusebox audit --json writes it.'}
        breakdown: {type: [string, 'null'], description: 'Why it ended with no verdict.'}
    Criterion:
      type: object
      properties:
        name: {type: string}
        passed: {type: boolean}
        measured: {type: string}
        cause: {type: [string, 'null'], description: 'The likely cause of a failure or a warning.'}
        check: {type: [string, 'null'], description: 'What to look at or change.'}
