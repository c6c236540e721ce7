package dev.fusebox.control.yaml;

/** Where a node was written. Line 0 means that the source has no lines, as a flag has none. */
record Place(String source, int line, String path) {
  Place key(String key, int keyLine) {
    String shown = key.length() > 120 ? key.substring(0, 120) + "..." : key;
    return new Place(source, keyLine, path.isEmpty() ? shown : path + "." + shown);
  }

  Place item(int index, int itemLine) {
    return new Place(source, itemLine, path + "[" + index + "]");
  }

  IllegalArgumentException error(String cause) {
    return new IllegalArgumentException(
        source + (line > 0 ? ":" + line : "") + ": " + (path.isEmpty() ? "" : path + ": ") + cause);
  }
}
