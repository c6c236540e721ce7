# yaml-language-server: $schema=../schemas/drill.schema.json
version: 1
name: The timeout ends a slow call
description: Stock takes 3 s to answer. With retries off, each call ends after its 1 s timeout, as a 504.
requests:
  - url: ${SHOP_URL:-http://127.0.0.1:8080}/stock/kettle
rate: 10/s
settings:
  com.example.shop.Inventory#stock:
    retry: {enabled: false}
phases:
  - name: warm-up
    for: 2s
  - name: slow
    for: 4s
    faults:
      - target: http:*/stock/*
        delay: 3s
    expect:
      - status: 504
        p50: 950ms to 1200ms
      - target: com.example.shop.Inventory#stock
        timedOut: 100%
  - name: recovered
    for: 2s
    expect:
      - normal: 100%
