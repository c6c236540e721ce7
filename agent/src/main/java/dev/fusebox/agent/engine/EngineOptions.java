package dev.fusebox.agent.engine;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What the engine needs of the agent's options.
 *
 * @param attached whether the JVM was already running
 * @param config the settings file, if any
 * @param redis the URL of Redis, if any
 * @param faults whether faults may be injected
 * @param meters whether the application's Micrometer registries get the agent's meters
 * @param spans whether the application's spans get the agent's events
 * @param version the agent's version
 */
public record EngineOptions(
    boolean attached,
    @Nullable Path config,
    @Nullable String redis,
    boolean faults,
    boolean meters,
    boolean spans,
    String version) {}
