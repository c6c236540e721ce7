version: 1
targets:
  Ledger#mail:
    rateLimited:
      - 100/s
      - {value: 1/h, per: arg0}
    bulkhead: 8
    timeout: 5s
  Ledger#slow:
    timeout: {value: 20ms}
  Ledger#rate:
    circuitBreaker: {failureRate: 30, openFor: 20s, observeOnly: true}
