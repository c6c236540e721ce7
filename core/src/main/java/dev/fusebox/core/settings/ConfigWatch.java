package dev.fusebox.core.settings;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/**
 * Notices that a file has changed and come to rest.
 *
 * <p>It polls, following links, because Kubernetes changes a ConfigMap by swapping a link above the
 * file, which a watch service on the file does not see. A change counts once two polls agree, so
 * that a file that is half written, or empty for a moment, does not take the guards away.
 */
public final class ConfigWatch {
  private final Path file;
  private String loaded;
  private String lastSeen;

  /** Starts from the file as it is now. Create this before the first read. */
  public ConfigWatch(Path file) {
    this.file = file;
    this.loaded = stamp();
    this.lastSeen = loaded;
  }

  /** Whether the file should be read again. */
  public boolean poll() {
    String seen = stamp();
    boolean settled = seen.equals(lastSeen);
    lastSeen = seen;
    if (!settled || seen.equals(loaded)) {
      return false;
    }
    loaded = seen;
    return true;
  }

  private String stamp() {
    try {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      return attributes.fileKey() + " " + attributes.size() + " " + attributes.lastModifiedTime();
    } catch (IOException e) {
      return "unreadable";
    }
  }
}
