# yaml-language-server: $schema=../schemas/drill.schema.json
version: 1
name: "Degrading a feature: recommendations off"
description: Recommendations are switched off. Everybody gets the best seller, and the method's body never runs.
requests:
  - url: ${SHOP_URL:-http://127.0.0.1:8080}/recommendations/user{{n}}
rate: 20/s
phases:
  - name: warm-up
    for: 2s
  - name: switched off
    for: 3s
    switches:
      recommendations: false
    expect:
      - degraded: 100%
        body: '"personal":false'
      - target: com.example.shop.Catalog#recommend
        sent: 0
  - name: back on
    for: 2s
    expect:
      - normal: 100%
        body: '"personal":true'
