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
 * @param version the agent's version
 */
public record EngineOptions(
    boolean attached,
    @Nullable Path config,
    @Nullable String redis,
    boolean faults,
    String version) {}
