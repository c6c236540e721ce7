package dev.fusebox.core.guard.fallback;

/**
 * Limits the size and the depth of an object graph that is being copied. Copying stops as soon as
 * either limit is exceeded.
 */
final class GraphSizeLimit {
  /** The walks are recursive, and run on the application's stack. */
  private static final int MAX_DEPTH = 400;

  private final long maxBytes;
  private long bytes;
  private int depth;

  GraphSizeLimit(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  void spend(long more) {
    bytes += more;
    if (bytes > maxBytes) {
      throw new Uncopyable("takes more than the " + maxBytes / 1024 + " KB that one result may");
    }
  }

  long spent() {
    return bytes;
  }

  void descend() {
    if (++depth > MAX_DEPTH) {
      throw new Uncopyable("is nested more than " + MAX_DEPTH + " objects deep");
    }
  }

  void ascend() {
    depth--;
  }
}
