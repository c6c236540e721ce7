package dev.fusebox.control.remote;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An audit that a dashboard runs or has run. The order is left out, since it may hold secrets.
 *
 * @param progress the last lines that it has said
 * @param result all that it has found so far, as {@code fusebox audit --json} writes it
 * @param breakdown why it ended with no verdict; null if it did not
 */
public record AuditView(
    String id,
    long startedAt,
    boolean running,
    boolean cancelled,
    List<String> progress,
    JsonNode result,
    @Nullable String breakdown) {}
