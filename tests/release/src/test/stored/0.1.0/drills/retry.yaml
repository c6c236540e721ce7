# yaml-language-server: $schema=../schemas/drill.schema.json
version: 1
name: Retries hide a blip and do not feed an outage
description: One stock call in twenty fails, then all do. Retries hide the first, and keep to their budget in the second.
requests:
  - url: ${SHOP_URL:-http://127.0.0.1:8080}/stock/kettle
phases:
  - name: warm-up
    for: 2s
    rate: 50/s
  - name: blips
    for: 4s
    rate: 50/s
    faults:
      - target: http:*/stock/*
        error: true
        percent: 5
        seed: 1
    expect:
      - succeeded: at least 99%
      - target: com.example.shop.Inventory#stock
        retries: at least 1
  - name: outage begins
    for: 3s
    rate: 200/s
    faults:
      - target: http:*/stock/*
        error: true
  - name: outage
    for: 5s
    rate: 200/s
    faults:
      - target: http:*/stock/*
        error: true
    expect:
      - target: com.example.shop.Inventory#stock
        amplification: at most 1.25
  - name: recovered
    for: 2s
    rate: 50/s
    expect:
      - normal: 100%
