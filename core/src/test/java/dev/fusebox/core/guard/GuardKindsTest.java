package dev.fusebox.core.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.GuardDescription;
import dev.fusebox.core.kind.Attribute;
import dev.fusebox.core.kind.GuardKind;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each kind's declaration agrees with its annotation, and with its table in the manual. */
class GuardKindsTest {
  static Stream<Named<GuardKind>> kinds() {
    return GuardKinds.ALL.stream().map(kind -> Named.of(kind.annotation(), kind));
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void theAnnotationHasTheAttributesAndTheirDefaults(GuardKind kind) throws Exception {
    Method[] elements = annotation(kind).getDeclaredMethods();

    assertThat(elements)
        .extracting(Method::getName)
        .containsExactlyInAnyOrderElementsOf(names(kind));
    for (Method element : elements) {
      Attribute<?> attribute = kind.find(element.getName());
      Object initial = element.getDefaultValue();
      if (attribute.initial() != null && initial != null && initial != void.class) {
        assertThat(attribute.type().tidy(text(initial)))
            .as(element.toString())
            .isEqualTo(attribute.initial());
      }
    }
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void theManualHasTheAttributesAndTheirDefaults(GuardKind kind) throws Exception {
    Map<String, String> table = documentedDefaults(kind);

    assertThat(table.keySet()).as("docs/guards.md").hasSameElementsAs(names(kind));
    for (Map.Entry<String, String> row : table.entrySet()) {
      Attribute<?> attribute = kind.find(row.getKey());
      String cell = row.getValue();
      String place = "the default of " + row.getKey() + " in docs/guards.md";
      if (attribute.initial() == null) {
        // A default that follows from other attributes is explained, and a required one is blank.
        boolean required = annotation(kind).getMethod(row.getKey()).getDefaultValue() == null;
        assertThat(cell.isEmpty()).as("%s is blank", place).isEqualTo(required);
      } else if (attribute.initial().isEmpty()) {
        assertThat(cell).as(place).matches("[a-z ]*");
      } else {
        assertThat(attribute.type().tidy(cell.replaceAll("[`\",]", "")))
            .as(place)
            .isEqualTo(attribute.initial().replace("java.lang.", ""));
      }
    }
  }

  /** A row may hold several attributes, with their defaults in the same order. */
  private static Map<String, String> documentedDefaults(GuardKind kind) throws IOException {
    List<String> rows =
        Files.readAllLines(Path.of("../docs/guards.md")).stream()
            .dropWhile(line -> !line.matches("#+ `" + kind.annotation() + "`"))
            .skip(1)
            .takeWhile(line -> !line.startsWith("#"))
            .dropWhile(line -> !line.startsWith("| Attribute | Default |"))
            .skip(2)
            .takeWhile(line -> line.startsWith("|"))
            .toList();
    Map<String, String> defaults = new HashMap<>();
    for (String row : rows) {
      String[] cells = row.split("\\|", -1);
      String[] names = cells[1].strip().replace("`", "").split(", ", -1);
      String[] values = cells[2].strip().split(", ", names.length);
      for (int i = 0; i < names.length; i++) {
        defaults.put(names[i], values[i]);
      }
    }
    return defaults;
  }

  private static List<String> names(GuardKind kind) {
    return kind.describe().attributes().stream()
        .map(GuardDescription.Attribute::name)
        .filter(name -> kind.find(name).isInAnnotation())
        .toList();
  }

  private static Class<?> annotation(GuardKind kind) throws ClassNotFoundException {
    return Class.forName("dev.fusebox." + kind.annotation().substring(1));
  }

  private static String text(Object value) {
    return value instanceof Class<?>[] classes
        ? String.join(",", Arrays.stream(classes).map(Class::getName).toList())
        : value.toString();
  }
}
