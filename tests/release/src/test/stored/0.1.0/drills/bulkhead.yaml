# yaml-language-server: $schema=../schemas/drill.schema.json
version: 1
name: The bulkhead keeps a slow call from taking every thread
description: Delivery dates take 3 s. They hold five threads, the rest are refused, and other pages stay fast.
requests:
  - name: delivery
    url: ${SHOP_URL:-http://127.0.0.1:8080}/delivery/kettle
  - name: products
    url: ${SHOP_URL:-http://127.0.0.1:8080}/products
rate: 40/s
phases:
  - name: warm-up
    for: 2s
  - name: slow
    for: 6s
    faults:
      - target: http:*/delivery/*
        delay: 3s
    expect:
      - request: products
        normal: 100%
        p90: under 200ms
      - request: delivery
        refused: at least 80%
      - target: com.example.shop.Inventory#delivery
        full: at least 80%
  - name: draining
    for: 1s
  - name: recovered
    for: 2s
    expect:
      - normal: at least 90%
