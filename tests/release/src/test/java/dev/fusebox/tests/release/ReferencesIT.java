package dev.fusebox.tests.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.harness.Build;
import dev.fusebox.tests.release.Page.Excerpt;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** What each page of the manual points at exists. */
@ParameterizedClass
@MethodSource("dev.fusebox.tests.release.Page#all")
class ReferencesIT {
  private static final Pattern SHIPPED_FILE =
      Pattern.compile(
          "(?<![\\w/.-])(scripts|drills|plans|schemas|monitoring)/[\\w/.-]*\\w(?![\\w*-])");
  private static final Pattern OWN_VERSION =
      Pattern.compile("fusebox-\\w+(?::|</artifactId>\\s*<version>)([\\d.]+\\d)");

  private final Page page;

  ReferencesIT(Page page) {
    this.page = page;
  }

  @Test
  void relativeLinksLeadToFilesAndHeadings() {
    for (Excerpt link : page.links().toList()) {
      URI uri = URI.create(link.text());
      if (!uri.isAbsolute()) {
        Path file =
            uri.getPath().isEmpty() ? page.file() : page.file().resolveSibling(uri.getPath());
        assertThat(file).as(link.place()).exists();
        if (uri.getFragment() != null) {
          assertThat(Page.read(file).anchors()).as(link.place()).contains(uri.getFragment());
        }
      }
    }
  }

  @Test
  void theScriptsAndFilesThatItNamesAreShipped() {
    assertThat(
            Stream.concat(page.blocks("sh"), page.inlineCode())
                .flatMap(code -> SHIPPED_FILE.matcher(code.text()).results())
                .map(MatchResult::group))
        .as(page.toString())
        .allMatch(name -> Files.exists(Build.root().resolve(name)), "exists");
  }

  @Test
  void itNamesTheVersionThatIsBuilt() throws IOException {
    assertThat(
            OWN_VERSION.matcher(Files.readString(page.file())).results().map(own -> own.group(1)))
        .as(page.toString())
        .allMatch(System.getProperty("build.version")::equals, "is the version in pom.xml");
  }
}
