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
