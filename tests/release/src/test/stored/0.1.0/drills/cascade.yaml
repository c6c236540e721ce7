# yaml-language-server: $schema=../schemas/drill.schema.json
version: 1
name: A slow dependency does not take the shop down
description: >-
  The points service goes from 50 ms to 3 s. Unguarded, its callers take all of the shop's threads,
  and pages that never use it stop too.
requests:
  - name: points
    url: ${SHOP_URL:-http://127.0.0.1:8080}/points/ann
    weight: 3
  - name: health
    url: ${SHOP_URL:-http://127.0.0.1:8080}/health
rate: 40/s
timeout: 5s
abort:
  - errors: over 90%
phases:
  - name: warm-up
    for: 2s
  - name: baseline
    for: 2s
    expect:
      - normal: 100%
  - name: slow
    for: 7s
    faults:
      - target: http:*/points/*
        delay: 3s
    expect:
      - request: health
        normal: 100%
        p90: under 250ms
      - request: points
        succeeded: 100%
        p99: under 1s
  - name: recovery
    for: 15s
    until:
      target: com.example.shop.Points#balance
      ok: at least 10
  - name: recovered
    for: 2s
    expect:
      - normal: 100%
        p90: under 250ms
