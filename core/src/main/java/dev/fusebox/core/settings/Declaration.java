package dev.fusebox.core.settings;

import dev.fusebox.core.kind.GuardKind;
import java.util.Map;

/**
 * One annotation as it was written.
 *
 * @param attributes those that were given, as text
 * @param owner the internal name of the type that it was written in
 */
public record Declaration(GuardKind kind, Map<String, String> attributes, String owner) {}
