package dev.fusebox.control.yaml;

import java.util.Map;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Writes YAML in block style, quoting whatever would otherwise read back as something else. */
public final class YamlWriter {
  private YamlWriter() {}

  /** The map as a document. Values are maps, lists, text, numbers and booleans. */
  public static String write(Map<String, ?> document) {
    DumpSettings settings =
        DumpSettings.builder()
            .setSchema(new CoreSchema())
            .setDefaultFlowStyle(FlowStyle.BLOCK)
            .setDereferenceAliases(true)
            .setSplitLines(false)
            .setMaxSimpleKeyLength(1024)
            .setIndicatorIndent(2)
            .setIndentWithIndicator(true)
            .build();
    return new Dump(settings).dumpToString(document);
  }
}
