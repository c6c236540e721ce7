package dev.fusebox.tests.release;

import dev.fusebox.harness.Build;
import dev.fusebox.harness.Child;
import dev.fusebox.harness.Jdk;
import dev.fusebox.harness.Scratch;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Somebody who has never installed Fusebox: a shell, a git URL to clone, and a Maven repository
 * that shares everything but {@code dev.fusebox} with the one that this build uses.
 */
final class Newcomer {
  /** Enough for Maven to download its plugins and build everything. */
  static final Duration PATIENCE = Duration.ofMinutes(8);

  private final Path home = Scratch.folder();
  private final Path repository = home.resolve("repository");

  Newcomer() throws IOException {
    Path usual = Path.of(System.getProperty("build.repository"));
    linkAllBut("dev", usual, repository);
    linkAllBut("fusebox", Files.createDirectories(usual.resolve("dev")), repository.resolve("dev"));
    // The checkout as it is now, so that a change is tested before it is committed.
    run(
        Build.root(),
        """
        git init --quiet --bare "$WORK/origin"
        export GIT_DIR=$WORK/origin GIT_WORK_TREE=$PWD
        git add --all
        git -c user.name=test -c user.email=test@example.com commit --quiet --message snapshot
        """);
  }

  /** Clones the project into a new folder. */
  Path cloneAs(String name) {
    run(home, "git clone --quiet \"file://$WORK/origin\" '" + name + "'");
    return home.resolve(name);
  }

  Path newFolder(String name) throws IOException {
    return Files.createDirectory(home.resolve(name));
  }

  /** Where {@code mvn install} has put a jar, such as {@code ("agent", "-all")}. */
  Path installed(String module, String classifier) {
    String version = System.getProperty("build.version");
    return repository.resolve(
        "dev/fusebox/fusebox-%s/%s/fusebox-%s-%s%s.jar"
            .formatted(module, version, module, version, classifier));
  }

  /** Types lines that must all succeed, and returns what they print. */
  String run(Path folder, String lines) {
    try (Child shell = start(folder, lines)) {
      return shell.awaitSuccess(PATIENCE);
    }
  }

  Child start(Path folder, String lines) {
    ProcessBuilder shell =
        new ProcessBuilder("bash", "-e", "-O", "expand_aliases", "-c", lines)
            .directory(folder.toFile());
    Map<String, String> variables = shell.environment();
    variables.keySet().removeIf(name -> name.matches("FUSEBOX_.*|GIT_.*|MAVEN_(BASEDIR|ARGS)"));
    variables.put("WORK", home.toString());
    variables.put("GIT_CONFIG_GLOBAL", "/dev/null");
    variables.put("FUSEBOX_HOME", home.resolve("fusebox").toString());
    variables.put("FUSEBOX_PORT", "0");
    variables.put("JAVA_HOME", Jdk.current().home().toString());
    variables.put(
        "PATH",
        String.join(
            File.pathSeparator,
            Jdk.current().home() + "/bin",
            System.getProperty("build.maven") + "/bin",
            variables.get("PATH")));
    variables.merge(
        "MAVEN_OPTS",
        "-XX:TieredStopAtLevel=1 -Dmaven.repo.local=" + repository,
        (usual, added) -> usual + " " + added);
    return new Child(shell);
  }

  private static void linkAllBut(String name, Path from, Path to) throws IOException {
    Files.createDirectories(to);
    try (Stream<Path> groups = Files.list(from)) {
      for (Path group : groups.filter(path -> !path.endsWith(name)).toList()) {
        Files.createSymbolicLink(to.resolve(group.getFileName()), group);
      }
    }
  }
}
