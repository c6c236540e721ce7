# yaml-language-server: $schema=../schemas/drill.schema.json
version: 1
name: "Degrading traffic: reports give way to checkouts"
description: Reports and checkouts share the database's 140/s. Under overload, and when shed by hand, only reports are refused.
requests:
  - name: checkout
    url: ${SHOP_URL:-http://127.0.0.1:8080}/checkout
  - name: report
    url: ${SHOP_URL:-http://127.0.0.1:8080}/reports
    weight: 4
phases:
  - name: warm-up
    for: 2s
    rate: 40/s
  - name: overload
    for: 5s
    rate: 250/s
    expect:
      - request: checkout
        normal: at least 98%
      - request: report
        refused: at least 40%
  - name: shed by hand
    for: 3s
    rate: 40/s
    shed: low
    expect:
      - request: checkout
        normal: 100%
      - request: report
        status: 503
  - name: recovered
    for: 2s
    rate: 40/s
    expect:
      - normal: at least 95%
