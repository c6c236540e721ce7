package dev.fusebox.agent.weave;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * While one is open, its thread asks a class loader for each class file only once. So work that is
 * done once without a lock can be done again under it, without calling the application's loaders,
 * which may have locks of their own.
 */
public final class Rehearsal implements AutoCloseable {
  private static final ThreadLocal<Rehearsal> OPEN = new ThreadLocal<>();

  private final @Nullable Rehearsal outer = OPEN.get();
  private final Map<String, Optional<byte[]>> files = new HashMap<>();

  /** Opens one on this thread. */
  public Rehearsal() {
    OPEN.set(this);
  }

  /** As {@link Hierarchy#bytes}. */
  static byte @Nullable [] bytes(Hierarchy loader, String internalName) {
    Rehearsal open = OPEN.get();
    if (open == null) {
      return loader.bytes(internalName);
    }
    String key = loader.id() + " " + internalName;
    Optional<byte[]> file = open.files.get(key);
    if (file == null) {
      file = Optional.ofNullable(loader.bytes(internalName));
      open.files.put(key, file);
    }
    return file.orElse(null);
  }

  @Override
  public void close() {
    if (outer == null) {
      OPEN.remove();
    } else {
      OPEN.set(outer);
    }
  }
}
