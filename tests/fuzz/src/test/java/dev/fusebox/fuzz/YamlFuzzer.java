package dev.fusebox.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.yaml.YamlNode;
import dev.fusebox.control.yaml.YamlWriter;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** A tree that is accepted is within its limits, and any text that is written reads back. */
public final class YamlFuzzer {
  private YamlFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    String text = Parsing.text(input);
    Parsing.attempt(() -> YamlNode.parse(text, "fuzz"))
        .ifPresent(root -> assertThat(size(root, 0)).isLessThanOrEqualTo(200_000));
    YamlNode written = YamlNode.parse(YamlWriter.write(Map.of("key", text)), "written");
    assertThat(written.require("key").text()).isEqualTo(text);
  }

  private static int size(YamlNode node, int depth) {
    assertThat(depth).isLessThanOrEqualTo(32);
    Collection<YamlNode> children =
        node.isMap() ? node.entries().values() : node.isList() ? node.items() : List.of();
    return 1 + children.stream().mapToInt(child -> size(child, depth + 1)).sum();
  }
}
