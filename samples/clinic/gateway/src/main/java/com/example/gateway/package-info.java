/**
 * The clinic's front door: Spring Cloud Gateway on Netty, with a load balancer and Resilience4j. It
 * knows nothing of Fusebox.
 */
package com.example.gateway;
