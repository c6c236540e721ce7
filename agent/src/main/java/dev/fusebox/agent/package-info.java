/**
 * The part of Fusebox that runs inside an application. The {@code engine} package wires its
 * packages together.
 */
@NullMarked
package dev.fusebox.agent;

import org.jspecify.annotations.NullMarked;
