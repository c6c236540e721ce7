package dev.fusebox.core.settings;

import dev.fusebox.control.Lease;
import dev.fusebox.control.Setting;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.control.yaml.YamlNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The YAML form of rules. */
public final class ConfigFile {
  static final int VERSION = 1;

  /** The ranks of one tier of patterns. A file is too small to hold more rules. */
  private static final long TIER = 1L << 32;

  private final String fileName;
  private final List<Rule> rules = new ArrayList<>();
  private final Set<String> seen = new HashSet<>();

  private ConfigFile(String fileName) {
    this.fileName = fileName;
  }

  /**
   * Reads a file's rules.
   *
   * @throws IllegalArgumentException naming the line and the cause
   */
  public static List<Rule> read(Path file) {
    return read(YamlNode.read(file), file.toString());
  }

  /** As {@link #read}, for a file that had rules: if it is empty now, a write has likely failed. */
  public static List<Rule> readAgain(Path file) {
    YamlNode root = YamlNode.read(file);
    if (root.isNull()) {
      throw root.error("the file is empty; to remove every setting, write targets: {}");
    }
    return read(root, file.toString());
  }

  static List<Rule> read(YamlNode root, String fileName) {
    ConfigFile config = new ConfigFile(fileName);
    root.checkVersion(VERSION).allowOnly("version", "targets");
    YamlNode targets = root.get("targets").orElse(null);
    if (targets != null) {
      for (Map.Entry<String, YamlNode> target : targets.entries().entrySet()) {
        config.readTarget(target.getKey(), target.getValue());
      }
    }
    return config.rules;
  }

  private void readTarget(String target, YamlNode guards) {
    if (guards.entries().isEmpty()) {
      throw guards.error("no guard is given; to record the method, write observed: true");
    }
    for (Map.Entry<String, YamlNode> guard : guards.entries().entrySet()) {
      YamlNode node = guard.getValue();
      if (node.isList() && !guard.getKey().contains(".")) {
        List<YamlNode> items = node.items();
        if (items.isEmpty()) {
          throw node.error("the list is empty; to turn the guard off, write false");
        }
        for (int i = 0; i < items.size(); i++) {
          readGuard(target, guard.getKey() + "." + (i + 1), items.get(i));
        }
      } else {
        readGuard(target, guard.getKey(), node);
      }
    }
  }

  private void readGuard(String target, String guard, YamlNode node) {
    if (node.isScalar() || node.isList()) {
      add(target, guard, text(node), node);
    } else if (node.entries().isEmpty()) {
      add(target, guard, "true", node);
    } else {
      for (Map.Entry<String, YamlNode> attribute : node.entries().entrySet()) {
        YamlNode value = attribute.getValue();
        add(target, guard + "." + attribute.getKey(), text(value), value);
      }
    }
  }

  private static @Nullable String text(YamlNode value) {
    if (value.isNull()) {
      return null;
    }
    StringJoiner text = new StringJoiner(",");
    for (YamlNode item : value.oneOrMany()) {
      text.add(item.text());
    }
    return text.toString();
  }

  private void add(String target, String key, @Nullable String value, YamlNode node) {
    Rule rule;
    try {
      TargetPattern pattern = TargetPattern.parse(target);
      long rank = tier(pattern.toString()) * TIER + rules.size();
      String place = fileName + ":" + node.line();
      rule =
          new Rule(
              pattern,
              key,
              value,
              new Rule.Origin(Setting.Source.FILE, place, rank, Lease.NONE, null));
    } catch (IllegalArgumentException e) {
      throw node.error(String.valueOf(e.getMessage()));
    }
    if (!seen.add(rule.pattern + " " + rule.key)) {
      throw node.error(rule.key + " is set twice for " + rule.pattern + "; keep one");
    }
    rules.add(rule);
  }

  /** A narrower pattern wins wherever it stands: wildcard, class, method, one overload. */
  private static int tier(String pattern) {
    if (pattern.contains("*")) {
      return 0;
    }
    return pattern.contains("(") ? 3 : pattern.contains("#") ? 2 : 1;
  }
}
