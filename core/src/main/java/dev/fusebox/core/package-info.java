/**
 * Guards, calls, faults, metrics and settings. It is plain Java, with no bytecode, HTTP, JSON or
 * Redis; docs/architecture.md lists its layers.
 */
@NullMarked
package dev.fusebox.core;

import org.jspecify.annotations.NullMarked;
