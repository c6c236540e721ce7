package dev.fusebox.tests.release;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.harness.Cli;
import dev.fusebox.tests.release.Page.Excerpt;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's Java compiles, and {@code fusebox check} can use its annotations. */
class JavaExamplesIT {
  private static final Pattern CLASS = Pattern.compile("(?m)^(?:public )?class (\\w+)");

  private static final String IMPORTS =
      """
      import static example.Application.*;
      import dev.fusebox.*;
      import dev.fusebox.control.*;
      import dev.fusebox.junit.*;
      import java.io.IOException;
      import java.util.List;
      import org.junit.jupiter.api.Test;
      import org.springframework.http.ResponseEntity;
      import org.springframework.web.bind.annotation.ExceptionHandler;
      """;

  /** What the examples leave to the reader's own application. It has nothing of Fusebox's. */
  private static final String APPLICATION =
      """
      package example;

      public class Application {
        public record Points() {}
        public record Order() {}
        public record Quote(int status) {}
        public static class PointsDownException extends RuntimeException {}
        public interface Response { void setHeader(String name, String value); }

        public static String user;
        public static Response response;

        public static native Points points(String user);
        public static native void placeOrders(int count);
      }
      """;

  @TempDir Path folder;

  static Stream<Excerpt> examples() {
    return Page.all().flatMap(page -> page.blocks("java"));
  }

  @ParameterizedTest
  @MethodSource("examples")
  void itCompilesAndPassesTheCheck(Excerpt example) throws IOException {
    String source = completed(example.text());
    String name = CLASS.matcher(source).results().findFirst().orElseThrow().group(1);
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> Files.exists(Path.of(entry)))
            .collect(joining(File.pathSeparator));
    String classes = folder.resolve("classes").toString();
    String[] arguments = {
      "-proc:none",
      "-cp",
      classPath,
      "-d",
      classes,
      Files.writeString(folder.resolve(name + ".java"), source).toString(),
      Files.writeString(folder.resolve("Application.java"), APPLICATION).toString()
    };
    StringWriter errors = new StringWriter();
    PrintWriter log = new PrintWriter(errors);

    int status = ToolProvider.findFirst("javac").orElseThrow().run(log, log, arguments);

    assertThat(status).as("%s%n%s", example, errors).isZero();
    Cli.Result check = Cli.run("check", classes, "--class-path", classPath);
    assertThat(check.status()).as("%s%n%s", example, check).isZero();
    assertThat(check.err()).as(example.place()).isEmpty();
  }

  /** Makes a file of a class, of members, or of statements. One with imports must be whole. */
  private static String completed(String example) {
    if (example.startsWith("import ")) {
      return example;
    }
    String code = example.replace("{ ... }", "{ throw new UnsupportedOperationException(); }");
    if (CLASS.matcher(code).find()) {
      return IMPORTS + code;
    }
    String members = code.strip().endsWith("}") ? code : "void run() {\n" + code + "}";
    return IMPORTS + "class Example {\n" + members + "}";
  }
}
