# yaml-language-server: $schema=../schemas/drill.schema.json
version: 1
name: The limit holds under overload
description: The product list is limited to 100/s. At twice that, half is refused, at once and with 429.
requests:
  - url: ${SHOP_URL:-http://127.0.0.1:8080}/products
phases:
  - name: warm-up
    for: 2s
    rate: 30/s
  - name: below the limit
    for: 3s
    rate: 50/s
    expect:
      - status: 200
  - name: using up the burst
    for: 2s
    rate: 200/s
  - name: above the limit
    for: 5s
    rate: 200/s
    expect:
      - succeeded: 90/s to 110/s
        refused: 45% to 55%
        status: [200, 429]
        p90: under 100ms
      - headers:
          Retry-After: present
        share: 45% to 55%
