# yaml-language-server: $schema=../schemas/drill.schema.json
version: 1
name: The breaker spares a failing service
description: The points service fails. The breaker opens, sends it nothing, and closes once it is well.
requests:
  - url: ${SHOP_URL:-http://127.0.0.1:8080}/points/ann
rate: 20/s
phases:
  - name: warm-up
    for: 2s
  - name: baseline
    for: 2s
    expect:
      - normal: 100%
  - name: outage begins
    for: 3s
    faults:
      - target: http:*/points/*
        error: true
    until:
      target: com.example.shop.Points#balance
      breaker: open
  - name: open
    for: 3s
    faults:
      - target: http:*/points/*
        error: true
    expect:
      - succeeded: 100%
      - target: http:*/points/*
        attempts: 0
  - name: recovery
    for: 10s
    until:
      target: com.example.shop.Points#balance
      transitions: [half-open, closed]
  - name: recovered
    for: 2s
    expect:
      - normal: 100%
