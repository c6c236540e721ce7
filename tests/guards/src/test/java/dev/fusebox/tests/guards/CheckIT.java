package dev.fusebox.tests.guards;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.harness.Build;
import dev.fusebox.harness.Cli;
import dev.fusebox.harness.Jvm;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code fusebox check}, on what a build leaves. */
class CheckIT {
  @TempDir Path folder;

  private Path compile(String body) throws IOException {
    Path classes = Files.createTempDirectory(folder, "classes");
    Path source =
        Files.writeString(
            folder.resolve("Orders.java"), "import dev.fusebox.*; class Orders { " + body + " }");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-cp",
                    Build.annotationsJar().toString(),
                    "-d",
                    classes.toString(),
                    source.toString()))
        .isZero();
    return classes;
  }

  private static byte[] zip(String name, byte[] content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.putNextEntry(new ZipEntry(name));
      zip.write(content);
    }
    return bytes.toByteArray();
  }

  @Test
  void aRetryOnAStreamIsAProblemButAFallbackForRefusalsAloneIsNot() throws IOException {
    Path classes =
        compile(
            "@Retry void upload(java.io.FileInputStream... files) {}"
                + " @Fallback(value = \"spool\", on = RejectedException.class)"
                + " void store(java.io.Reader text) {} void spool() {}");

    Cli.Result check = Cli.run("check", classes.toString());

    assertThat(check.status()).isEqualTo(1);
    assertThat(check.out())
        .contains("Orders#upload: it takes a java.io.FileInputStream", "Problems: 1");
  }

  @Test
  void theShopPasses() {
    Cli.Result result = Cli.run("check", Build.shopJar().toString());

    assertThat(result.status()).as(result.out()).isZero();
    assertThat(result.out()).containsPattern("Guarded methods: [1-9]\\d*\\. Problems: 0");
  }

  @Test
  void anUnusableAnnotationInALibraryOfAFatJarFailsWithTheAgentsOwnMessage() throws IOException {
    Path classes =
        compile(
            "@Fallback(\"spair\") static void find() {} static void spare() {} public static void main(String[] args) { find(); }");
    byte[] library = zip("Orders.class", Files.readAllBytes(classes.resolve("Orders.class")));
    Path fat = Files.write(folder.resolve("app.jar"), zip("BOOT-INF/lib/orders.jar", library));

    Cli.Result check = Cli.run("check", fat.toString());
    Cli.Result run =
        Cli.finish(Jvm.launching("-cp", classes.toString(), "Orders").option("port", "off"));

    assertThat(check.status()).isEqualTo(1);
    String message = check.out().lines().findFirst().orElseThrow();
    assertThat(message)
        .startsWith("Orders#find: @Fallback value")
        .contains("did you mean 'spare'?");
    assertThat(run.err()).contains("IllegalStateException: " + message);
  }

  @Test
  void aConfigFileIsCheckedAgainstTheClasses() throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("f.yaml"),
            "targets:\n  Orders#find: {rateLimited: {value: 1/s, per: arg0}}\n  Orders#fnd: {timeout: 1s}\n");

    Cli.Result result =
        Cli.run(
            "check", compile("void find() {}").toString(), "--config", config.toString(), "--json");

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.out())
        .contains("f.yaml:2", "per: no parameter", "f.yaml:3", "matches no method");
  }

  @Test
  void anInputThatIsNoJarOrHoldsNoClassCannotPass() throws IOException {
    Path empty = Files.createDirectory(folder.resolve("empty"));
    Path text = Files.writeString(folder.resolve("notes.jar"), "not a jar");

    for (Path input : List.of(empty, text)) {
      Cli.Result result = Cli.run("check", input.toString());
      assertThat(result.status()).isEqualTo(2);
      assertThat(result.err()).contains(input.toString());
    }
  }
}
