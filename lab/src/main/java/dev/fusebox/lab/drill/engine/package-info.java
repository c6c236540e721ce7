/**
 * The one engine under every drill. A {@link dev.fusebox.lab.drill.engine.Script} plays phases on a
 * stage, which offers the load, holds faults and settings as leases, and records what the client
 * and the agents saw. It uses {@code Instance} and {@code Load}, and time only through {@code
 * Time}.
 */
@NullMarked
package dev.fusebox.lab.drill.engine;

import org.jspecify.annotations.NullMarked;
