package dev.fusebox.edge;

import dev.fusebox.harness.Scratch;
import jakarta.servlet.ServletContainerInitializer;
import java.util.logging.Logger;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.util.descriptor.web.ErrorPage;

class TomcatIT extends ServletSuite {
  /** Held so that it stays quiet: Tomcat logs each exception that the tests throw. */
  private static final Logger LOG = Logger.getLogger("org.apache");

  @Override
  Server start() throws LifecycleException {
    return serve(APPLICATION, page(Work.NAMED, "/own"), page(Throwable.class, "/any"));
  }

  private static ErrorPage page(Class<?> type, String location) {
    ErrorPage page = new ErrorPage();
    page.setExceptionType(type.getName());
    page.setLocation(location);
    return page;
  }

  static Server serve(ServletContainerInitializer application, ErrorPage... pages)
      throws LifecycleException {
    LOG.setUseParentHandlers(false);
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir(Scratch.folder().toString());
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    Context context = tomcat.addContext("", null);
    context.addServletContainerInitializer(application, null);
    for (ErrorPage page : pages) {
      context.addErrorPage(page);
    }
    tomcat.start();
    return new Server(tomcat.getConnector().getLocalPort(), tomcat::stop);
  }
}
