/**
 * The edge in Tomcat, Jetty and Spring MVC. It reaches their types by name, so that one copy serves
 * {@code javax} and {@code jakarta} and every layout of Jetty.
 */
@NullMarked
package dev.fusebox.integrations.edge.servlet;

import org.jspecify.annotations.NullMarked;
