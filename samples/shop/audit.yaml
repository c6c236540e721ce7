# fusebox audit samples/shop/audit.yaml
version: 1
requests:
  - {name: points, url: '${SHOP:-http://127.0.0.1:8080}/points/7'}
  - {name: redeem, url: '${SHOP:-http://127.0.0.1:8080}/redeem/7', method: POST}
  - {name: stock, url: '${SHOP:-http://127.0.0.1:8080}/stock/42'}
  - {name: price, url: '${SHOP:-http://127.0.0.1:8080}/prices/42'}
  - {name: delivery, url: '${SHOP:-http://127.0.0.1:8080}/delivery/42'}
