# Makes one limit hold for all shops together. Use it with the agent's options
# config=cluster.yaml,redis=redis://HOST:PORT
targets:
  com.example.shop.Catalog#products:
    rateLimited: {value: 100/s, shared: true}
