/**
 * A JUnit 5 and 6 extension that injects faults and asserts on what the guards did; start at {@link
 * dev.fusebox.junit.FuseboxTest}. It uses only the agent's HTTP API, so the agent may be in the
 * test's JVM or elsewhere.
 */
@NullMarked
package dev.fusebox.junit;

import org.jspecify.annotations.NullMarked;
