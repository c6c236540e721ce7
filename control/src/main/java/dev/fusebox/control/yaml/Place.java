package dev.fusebox.control.yaml;

import org.jspecify.annotations.Nullable;

/**
 * Where a node was written. Line 0 means that the source has no lines, as a flag has none. It holds
 * only its last step, since a whole path for each node could take a thousand times the file's size.
 */
record Place(String source, int line, @Nullable Place parent, String step) {
  private static final int LONGEST_KEY_SHOWN = 120;

  Place(String source, int line, String path) {
    this(source, line, null, path);
  }

  Place key(String key, int keyLine) {
    String shown =
        key.length() > LONGEST_KEY_SHOWN ? key.substring(0, LONGEST_KEY_SHOWN) + "..." : key;
    boolean first = parent == null && step.isEmpty();
    return new Place(source, keyLine, this, first ? shown : "." + shown);
  }

  Place item(int index, int itemLine) {
    return new Place(source, itemLine, this, "[" + index + "]");
  }

  String path() {
    return parent == null ? step : parent.path() + step;
  }

  IllegalArgumentException error(String cause) {
    String path = path();
    return new IllegalArgumentException(
        source + (line > 0 ? ":" + line : "") + ": " + (path.isEmpty() ? "" : path + ": ") + cause);
  }
}
