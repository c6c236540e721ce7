# The sample's route, under the names that Spring Cloud 2021 gives its settings.
server.address: 127.0.0.1
spring.cloud:
  discovery.client.simple.instances:
    visits-service:
      - uri: ${visits.url}
  gateway.routes:
    - id: visits
      uri: lb://visits-service
      predicates:
        - Path=/api/**
      filters:
        - StripPrefix=1
        - name: CircuitBreaker
          args:
            name: visits
            fallbackUri: forward:/unavailable
            statusCodes: [500, 503]
  # In Reactor Netty 1.0 a connection keeps the request that opened it, and so a detached agent.
  gateway.httpclient.pool:
    max-idle-time: 1s
    eviction-interval: 1s
