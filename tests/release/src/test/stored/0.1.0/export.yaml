version: 1
targets:
  Ledger#mail:
    bulkhead:
      value: '4'
