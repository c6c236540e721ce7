server:
  address: 127.0.0.1

spring:
  application:
    name: gateway
  cloud:
    discovery.client.simple.instances:
      visits-service:
        - uri: ${visits.url:http://127.0.0.1:8081}
    gateway.server.webflux.routes:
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

resilience4j:
  circuitbreaker.configs.default:
    slidingWindowSize: 20
    minimumNumberOfCalls: 10
    waitDurationInOpenState: 5s
  timelimiter.configs.default:
    timeoutDuration: 5s
