package dev.fusebox.lab.audit.input;

import dev.fusebox.control.yaml.YamlNode;
import dev.fusebox.lab.drill.file.DrillFile;
import dev.fusebox.lab.drill.file.RequestReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Reads an audit's file, which has the {@code version} and {@code requests} of a drill file. */
public final class AuditFile {
  private static final int VERSION = 1;

  private AuditFile() {}

  /**
   * Reads a file. A whole drill file will do, and then only its requests are used.
   *
   * @param variables what {@code ${NAME}} may stand for: usually the environment
   */
  public static List<AuditRequest> read(Path file, Map<String, String> variables) {
    YamlNode root = YamlNode.read(file).checkVersion(VERSION).allowOnly(DrillFile.KEYS);
    YamlNode list = root.require("requests");
    if (list.oneOrMany().isEmpty()) {
      throw list.error("give at least one request");
    }
    return RequestReader.read(list, variables, AuditRequest.MAX_REQUESTS).stream()
        .map(named -> new AuditRequest(named.request(), named.shown()))
        .toList();
  }
}
