package dev.fusebox.edge;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.harness.Build;
import dev.fusebox.harness.Scratch;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * A version of a container that cannot share the tests' class path. The sources in the package
 * {@code container} are compiled again for its package names, and run in a loader of their own.
 *
 * @param folders where the build has put its jars, under {@code target/containers}
 * @param server the class in that package that starts it
 * @param changes what this version needs written differently in the sources
 */
record OtherVersion(List<String> folders, String server, Map<String, String> changes) {
  private static final String PACKAGE = "dev.fusebox.edge.container.";
  private static final String SOURCES = "tests/edge/src/test/java/" + PACKAGE.replace('.', '/');

  static OtherVersion tomcat9() {
    return new OtherVersion(
        List.of("tomcat-9"), "TomcatServer", Map.of("jakarta.servlet", "javax.servlet"));
  }

  /** Jetty, given the packages of its Servlet API and of its own servlet classes. */
  static OtherVersion jetty(String folder, String api, String servlets) {
    return new OtherVersion(
        List.of(folder),
        "JettyServer",
        Map.of("jakarta.servlet", api, "org.eclipse.jetty.ee10.servlet", servlets));
  }

  Server start() throws IOException, ReflectiveOperationException {
    List<Path> path = new ArrayList<>();
    for (String folder : folders) {
      path.addAll(filesIn("tests/edge/target/containers/" + folder));
    }
    path.add(compile(path));
    List<URL> urls = new ArrayList<>();
    for (Path entry : path) {
      urls.add(entry.toUri().toURL());
    }
    ClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), new Shared());
    Thread thread = Thread.currentThread();
    ClassLoader own = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      return (Server) loader.loadClass(PACKAGE + server).getMethod("start").invoke(null);
    } finally {
      thread.setContextClassLoader(own);
    }
  }

  private Path compile(List<Path> jars) throws IOException {
    Path root = Scratch.folder();
    Path out = Files.createDirectories(root.resolve(PACKAGE.replace('.', '/')));
    String classPath =
        Stream.concat(
                jars.stream().map(Path::toString), Stream.of(System.getProperty("java.class.path")))
            .collect(joining(File.pathSeparator));
    for (Path file : filesIn(SOURCES)) {
      String source = Files.readString(file);
      for (Map.Entry<String, String> change : changes.entrySet()) {
        source = source.replace(change.getKey(), change.getValue());
      }
      Files.writeString(out.resolve(file.getFileName()), source);
    }
    // The compiler finds the other sources that the server uses.
    String[] arguments = {
      "-proc:none",
      "-Xprefer:source",
      "-cp",
      classPath,
      "-sourcepath",
      root.toString(),
      "-d",
      root.toString(),
      out.resolve(server + ".java").toString()
    };
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();
    return root;
  }

  private static List<Path> filesIn(String folder) throws IOException {
    try (Stream<Path> files = Files.list(Build.file(folder))) {
      return files.toList();
    }
  }

  /** Lets a container see the tests and their silent logger, but not their containers. */
  private static final class Shared extends ClassLoader {
    Shared() {
      super(ClassLoader.getPlatformClassLoader());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      boolean tests = name.startsWith("dev.fusebox.") && !name.startsWith(PACKAGE);
      return tests || name.startsWith("org.slf4j.") ? Class.forName(name) : super.findClass(name);
    }
  }
}
