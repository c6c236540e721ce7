# yaml-language-server: $schema=../schemas/drill.schema.json
version: 1
name: Orders go on without points
description: The points service answers 503. Orders are still taken, and say that the balance is unknown.
requests:
  - method: POST
    url: ${SHOP_URL:-http://127.0.0.1:8080}/orders/user{{n:100}}/kettle
rate: 10/s
phases:
  - name: warm-up
    for: 3s
  - name: outage
    for: 4s
    faults:
      - target: http:*/points/*
        status: 503
    expect:
      - status: 200
        body: '"available":false'
        headers:
          Fusebox-Outcome: degraded
        p90: under 200ms
  - name: recovery
    for: 10s
    until:
      target: com.example.shop.Points#balance
      breaker: closed
  - name: recovered
    for: 2s
    expect:
      - normal: 100%
        body: '"available":true'
