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
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * A version of a container that cannot share the tests' class path. The sources in the package
 * {@code container} are compiled again for its package names, and run in a loader of their own.
 *
 * @param folder where the build has put its jars, under {@code target/containers}
 * @param api the package of the Servlet API
 * @param jetty the package of Jetty's servlet classes; null for Tomcat
 */
record OtherVersion(String folder, String api, String jetty) {
  private static final String PACKAGE = "dev.fusebox.edge.container.";

  Server start() throws IOException, ReflectiveOperationException {
    String server = jetty == null ? "TomcatServer" : "JettyServer";
    List<Path> path = new ArrayList<>();
    try (Stream<Path> jars = Files.list(Build.file("tests/edge/target/containers/" + folder))) {
      jars.forEach(path::add);
    }
    path.add(compile(List.of(server, "WorkServlet", "CatchAll"), path));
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

  private Path compile(List<String> classes, List<Path> jars) throws IOException {
    Path out = Scratch.folder();
    String classPath =
        Stream.concat(
                jars.stream().map(Path::toString), Stream.of(System.getProperty("java.class.path")))
            .collect(joining(File.pathSeparator));
    List<String> arguments = new ArrayList<>(List.of("-proc:none", "-cp", classPath));
    arguments.addAll(List.of("-d", out.toString()));
    for (String name : classes) {
      String file = "tests/edge/src/test/java/" + PACKAGE.replace('.', '/') + name + ".java";
      String source = Files.readString(Build.file(file)).replace("jakarta.servlet", api);
      source = jetty == null ? source : source.replace("org.eclipse.jetty.ee10.servlet", jetty);
      arguments.add(Files.writeString(out.resolve(name + ".java"), source).toString());
    }
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, arguments.toArray(String[]::new)))
        .isZero();
    return out;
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
