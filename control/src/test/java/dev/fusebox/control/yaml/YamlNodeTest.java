package dev.fusebox.control.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class YamlNodeTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE"})
  void readsAFileAsWindowsSavesIt(String charset) throws IOException {
    Path file = folder.resolve("f.yaml");
    Files.writeString(
        file, "\uFEFF---\r\n\r\nOpen_For: 10 S\r\nname: café\r\n", Charset.forName(charset));

    YamlNode root = YamlNode.read(file).allowOnly("openFor", "name");

    assertThat(root.require("openFor").asDuration()).hasSeconds(10);
    assertThat(root.require("name").text()).isEqualTo("café");
  }

  @Test
  void anErrorNamesTheFileLineAndKey() {
    YamlNode phase =
        parse("phases:\n  - rate: 5/s\n    for: 10\n    fualt: x").require("phases").items().get(0);

    assertThatThrownBy(() -> phase.require("for").asDuration())
        .hasMessage("f.yaml:3: phases[0].for: '10' has no unit; write 10ms or 10s");
    assertThatThrownBy(() -> phase.allowOnly("rate", "for", "fault"))
        .hasMessage("f.yaml:4: phases[0].fualt: unknown key; did you mean 'fault'?");
  }

  @Test
  void aKeyGivenTwiceIsRefusedInAnySpelling() {
    assertThatThrownBy(() -> parse("a: 1\na: 2"))
        .hasMessage("f.yaml:2: a: this key is given twice");
    assertThatThrownBy(() -> parse("openFor: 1s\nopen-for: 2s").get("openFor"))
        .hasMessageContaining(":2:");
  }

  @Test
  void aPatternThatStartsWithAStarIsToldToBeQuoted() {
    assertThatThrownBy(() -> parse("*.Orders#find: x")).hasMessageContaining("quote text");
    assertThatThrownBy(() -> parse("target: *")).hasMessageContaining("quote text");
  }

  @Test
  void anchorsAndMergesShareValues() {
    YamlNode b = parse("a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}").require("b");

    assertThat(b.require("x").text()).isEqualTo("1");
    assertThat(b.require("y").text()).isEqualTo("3");
  }

  @Test
  void refusesWhatIsTooLargeDeepOrRepetitive() {
    StringBuilder laughs = new StringBuilder("a0: &a0 [x]\n");
    for (int i = 1; i < 25; i++) {
      laughs.append("a%d: &a%d [*a%d, *a%<d, *a%<d]\n".formatted(i, i, i - 1));
    }

    assertThatThrownBy(() -> parse(laughs.toString())).hasMessageContaining("too large");
    assertThatThrownBy(() -> parse("[".repeat(100_000))).hasMessageContaining("32 levels");
    assertThatThrownBy(() -> parse("x".repeat(2 << 20))).hasMessageContaining("1 MiB");
    assertThatIllegalArgumentException().isThrownBy(() -> parse("a: &a [*a]"));
  }

  @Test
  void aFileIsRefusedAtItsLimitHoweverMuchFollows() throws IOException {
    Path file = folder.resolve("f.yaml");
    // What follows the limit is not YAML, so reading on would end in another message.
    Files.writeString(file, "a:\n" + "- ".repeat(40) + "x\n}");
    assertThatThrownBy(() -> YamlNode.read(file))
        .hasMessageEndingWith("f.yaml:2: nested more than 32 levels deep");

    Files.writeString(file, "[" + "x,".repeat(201_000) + "}");
    assertThatThrownBy(() -> YamlNode.read(file)).hasMessageContaining("over 200,000 values");

    Files.write(file, new byte[2 << 20]);
    assertThatThrownBy(() -> YamlNode.read(file)).hasMessageEndingWith("f.yaml: larger than 1 MiB");
  }

  @Test
  void valuesUnderALongPathTakeNoMoreMemoryThanOthers() {
    String values = "[" + "x,".repeat(20_000) + "]";
    String buried = ("{" + "k".repeat(120) + ": ").repeat(30) + values + "}".repeat(30);

    long plain = bytesToParse(values);

    assertThat(bytesToParse(buried)).isLessThan(2 * plain);
  }

  @Test
  void aSecondDocumentIsRefusedButAClosingMarkerIsNot() {
    assertThatThrownBy(() -> parse("a: 1\n---\nb: 2")).hasMessageContaining("only one");
    assertThat(parse("a: 1\n---\n").entries()).containsOnlyKeys("a");
    assertThat(parse("# nothing\n").isNull()).isTrue();
  }

  @Test
  void aLaterVersionIsRefused() {
    assertThatThrownBy(() -> parse("version: 2").checkVersion(1))
        .hasMessageContaining("newer Fusebox");
  }

  @Test
  void anAssignmentChangesOneValueAndIsBlamedForItsOwnMistakes() {
    YamlNode fleet =
        parse("fleet: {zones: 3, safeRate: 5/s}")
            .overlaidWith(YamlNode.assignment("Fleet.safe-rate=fast", "--set"))
            .require("fleet");

    assertThat(fleet.require("zones").asInt(1, 9)).isEqualTo(3);
    assertThatThrownBy(() -> fleet.require("safeRate").asRate())
        .hasMessageStartingWith("--set: Fleet.safe-rate: 'fast'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"*.A#b", "a: b\nc: d", "null", "~", "", " x", "<<", "# no", "[1]", "&a"})
  void writtenTextReadsBackAsText(String text) {
    YamlNode node = parse(YamlWriter.write(Map.of(text, text)));

    assertThat(node.entries()).containsOnlyKeys(text);
    assertThat(node.entries().get(text).text()).isEqualTo(text);
  }

  private static YamlNode parse(String text) {
    return YamlNode.parse(text, "f.yaml");
  }

  private static long bytesToParse(String text) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    parse(text);
    return threads.getCurrentThreadAllocatedBytes() - before;
  }
}
