package dev.fusebox.tests.stress;

import dev.fusebox.harness.Puppet;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.apache.catalina.Context;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.startup.ContextConfig;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.util.scan.StandardJarScanner;

/** Tomcat, which deploys and undeploys a web application when a test says so. */
final class Container {
  private static final Tomcat tomcat = new Tomcat();
  private static final List<WeakReference<ClassLoader>> loaders = new ArrayList<>();

  private Container() {}

  /** Takes a folder for Tomcat's own files. */
  public static void main(String[] args) throws Exception {
    tomcat.setBaseDir(args[0]);
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    tomcat.getHost();
    tomcat.start();
    Puppet.serve(Container.class);
  }

  static int port() {
    return tomcat.getConnector().getLocalPort();
  }

  static void deploy(String folder) {
    StandardJarScanner scanner = new StandardJarScanner();
    scanner.setScanClassPath(false);
    Context context = new StandardContext();
    context.setPath("");
    context.setDocBase(folder);
    context.setJarScanner(scanner);
    ContextConfig config = new ContextConfig();
    config.setDefaultWebXml(tomcat.noDefaultWebXmlPath());
    context.addLifecycleListener(config);
    tomcat.getHost().addChild(context);
    loaders.add(new WeakReference<>(context.getLoader().getClassLoader()));
  }

  static void undeploy() {
    tomcat.getHost().removeChild(tomcat.getHost().findChild(""));
  }

  static long liveLoaders() {
    System.gc();
    return loaders.stream().filter(loader -> !loader.refersTo(null)).count();
  }
}
