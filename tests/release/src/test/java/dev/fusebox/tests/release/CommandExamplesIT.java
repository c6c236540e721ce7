package dev.fusebox.tests.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.fusebox.Bulkhead;
import dev.fusebox.CircuitBreaker;
import dev.fusebox.Fallback;
import dev.fusebox.RateLimited;
import dev.fusebox.Retry;
import dev.fusebox.Timeout;
import dev.fusebox.cli.RealCommandLine;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Build;
import dev.fusebox.harness.Cli;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.Puppet;
import dev.fusebox.tests.release.Page.Excerpt;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.StringTokenizer;
import org.apache.commons.text.matcher.StringMatcherFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * The manual's {@code fusebox} commands are parsed by the real command line. Those that need
 * nothing but an agent or the checkout are also run; none that names a URL is.
 */
class CommandExamplesIT {
  /** The arguments, up to a comment, a redirection, a pipe or the end of a substitution. */
  private static final Pattern COMMAND =
      Pattern.compile(
          "(?m)(?:(?:^|[ (])fusebox|-jar \\S*fusebox\\.jar) ((?:'.*?'|\".*?\"|[^'\"#>|)\\n])+)");

  /** A line of a shell or of folded YAML that goes on with more options. */
  private static final Pattern CONTINUATION = Pattern.compile("\\\\\n|\n +(?=--)");

  /** Stands in for the reader's application, since a setting needs a method that exists. */
  static class Application {
    public static void main(String[] args) throws IOException, ReflectiveOperationException {
      Puppet.serve(Application.class);
    }

    @RateLimited("100/s")
    @CircuitBreaker
    @Retry
    @Timeout("1s")
    @Bulkhead(1)
    @Fallback("instead")
    static void guarded() {}

    static void instead() {}
  }

  static Stream<Excerpt> examples() {
    return commandsIn(
        Page.all().flatMap(page -> Stream.concat(page.blocks("sh"), page.blocks("yaml"))));
  }

  static Stream<Excerpt> mentions() {
    return commandsIn(Page.all().flatMap(Page::inlineCode));
  }

  static Stream<Excerpt> plans() {
    return local("plan plans/.*");
  }

  @ParameterizedTest
  @MethodSource("examples")
  void anExampleParses(Excerpt command) {
    assertThatCode(() -> RealCommandLine.create().parseArgs(words(command.text())))
        .as(command.place())
        .doesNotThrowAnyException();
  }

  /** A sentence may leave arguments out, and put placeholders for values. */
  @ParameterizedTest
  @MethodSource("mentions")
  void aMentionNamesOnlyCommandsAndOptionsThatExist(Excerpt command) {
    CommandLine parser = RealCommandLine.create();
    parser.getCommandSpec().parser().collectErrors(true);
    parser
        .getSubcommands()
        .values()
        .forEach(sub -> sub.getCommandSpec().parser().collectErrors(true));

    assertThat(parser.parseArgs(words(command.text().replace("COMMAND", "status"))).errors())
        .as(command.place())
        .noneMatch(UnmatchedArgumentException.class::isInstance);
  }

  @Test
  void anAgentAcceptsTheFaultsAndSettings() {
    try (App app = Jvm.of(Application.class).start()) {
      app.call("guarded");
      String agent = " --agent " + app.instanceFile().link();
      assertThat(local("(fault add|set) .*"))
          .isNotEmpty()
          .allSatisfy(
              command -> {
                StringWriter errors = new StringWriter();
                CommandLine fusebox = RealCommandLine.create().setErr(new PrintWriter(errors));
                int status = fusebox.execute(words(forApplication(command.text()) + agent));
                assertThat(status).as(errors.toString()).isZero();
              });
    }
  }

  @ParameterizedTest
  @MethodSource("plans")
  void aShippedPlanGetsAVerdict(Excerpt command, @TempDir Path folder) throws IOException {
    Path plans = Files.createSymbolicLink(folder.resolve("plans"), Build.file("plans"));

    Cli.Result result = Cli.finish(Cli.command(folder, words(command.text())).directory(folder));

    Files.delete(plans);
    assertThat(result.status()).as("%s%n%s", command, result.err()).isIn(0, 1);
    assertThat(result.out()).isNotBlank();
  }

  /** Puts a method and an exception that exist in place of the reader's own. */
  private static String forApplication(String arguments) {
    return arguments
        .replaceFirst("^(set|fault add) \\S+#\\S+", "$1 *#guarded")
        .replaceFirst("--error com\\.\\S+", "--error java.lang.IllegalStateException");
  }

  private static Stream<Excerpt> local(String regex) {
    return examples()
        .filter(command -> command.text().matches(regex))
        .filter(command -> !command.text().matches(".* --(agent|pid|dns|url)\\b.*"));
  }

  private static Stream<Excerpt> commandsIn(Stream<Excerpt> code) {
    return code.flatMap(
        piece ->
            COMMAND
                .matcher(CONTINUATION.matcher(piece.text()).replaceAll(" "))
                .results()
                .map(found -> found.group(1).strip())
                .filter(arguments -> !arguments.isEmpty())
                .map(arguments -> new Excerpt(piece + " fusebox " + arguments, arguments)));
  }

  private static String[] words(String arguments) {
    return new StringTokenizer(arguments.replaceAll("\\$?\\bPID\\b", "4711"))
        .setQuoteMatcher(StringMatcherFactory.INSTANCE.quoteMatcher())
        .getTokenArray();
  }
}
