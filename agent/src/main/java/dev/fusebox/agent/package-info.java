/**
 * The part of Fusebox that runs inside an application. {@link dev.fusebox.agent.Engine} wires its
 * packages together.
 */
@NullMarked
package dev.fusebox.agent;

import org.jspecify.annotations.NullMarked;
