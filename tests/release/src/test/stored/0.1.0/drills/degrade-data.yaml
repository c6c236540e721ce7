# yaml-language-server: $schema=../schemas/drill.schema.json
version: 1
name: "Degrading data: the last good price"
description: The price service is down. The last good price is served, marked as degraded.
requests:
  - url: ${SHOP_URL:-http://127.0.0.1:8080}/prices/kettle
rate: 20/s
phases:
  - name: warm-up
    for: 2s
  - name: outage
    for: 3s
    faults:
      - target: http:*/prices/*
        error: true
    expect:
      - degraded: 100%
        body: '"cents":1999'
      - target: com.example.shop.Inventory#price
        stale: 100%
  - name: recovered
    for: 2s
    expect:
      - normal: 100%
