package dev.fusebox.cli;

import dev.fusebox.cli.shared.ExitStatus;
import dev.fusebox.cli.shared.Printer;
import dev.fusebox.control.Status.Problem;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(name = "check", description = "Find unusable annotations in jars and class folders.")
final class CheckCommand implements Callable<Integer> {
  @Parameters(
      index = "0..*",
      arity = "1..*",
      paramLabel = "JAR_OR_DIR",
      description = "Jars, fat jars, wars and class folders.")
  private List<Path> inputs = List.of();

  @Option(
      names = {"--class-path", "--classpath"},
      split = "${sys:path.separator}",
      paramLabel = "PATH",
      description = "Jars and folders that the classes need. They are not checked.")
  private List<Path> classPath = List.of();

  @Option(names = "--config", paramLabel = "FILE", description = "Check this config file too.")
  private @Nullable Path config;

  @ParentCommand private @Nullable Main main;
  @Mixin private Printer printer = new Printer();

  @Override
  public Integer call() {
    ClassChecker.Result check =
        Objects.requireNonNull(main).checker().check(inputs, classPath, config);
    printer.print(check, () -> word(check));
    return check.problems().isEmpty() ? ExitStatus.DONE : ExitStatus.FAILED;
  }

  private void word(ClassChecker.Result check) {
    for (Problem problem : check.unchecked()) {
      printer.warn(problem.subject() + ": " + problem.message() + " with --class-path");
    }
    for (Problem problem : check.problems()) {
      printer.line(problem.subject() + ": " + problem.message());
    }
    printer.line(
        "Classes: %s. Guarded methods: %s. Problems: %s."
            .formatted(check.classes(), check.methods(), check.problems().size()));
  }
}
