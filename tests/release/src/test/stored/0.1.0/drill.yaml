version: 1
name: The balance falls back
requests:
  - url: ${LEDGER_URL}/balance
rate: 20/s
phases:
  - name: outage
    for: 1s
    faults:
      - target: Ledger#balance
        error: true
    expect:
      - status: 200
        body: unknown
      - target: Ledger#balance
        breaker: open
