/**
 * Names the routes of Spring WebFlux and Spring Cloud Gateway, applies their guards and faults, and
 * answers refusals. It is loaded beside the application's own copy of Spring, and works on any
 * server whose hooks have begun the request.
 */
@NullMarked
package dev.fusebox.integrations.edge.webflux;

import org.jspecify.annotations.NullMarked;
