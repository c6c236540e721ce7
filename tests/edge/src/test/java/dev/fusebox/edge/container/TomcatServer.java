package dev.fusebox.edge.container;

import dev.fusebox.edge.Server;
import dev.fusebox.edge.Work;
import dev.fusebox.harness.Scratch;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletRegistration;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;
import org.apache.catalina.webresources.TomcatURLStreamHandlerFactory;
import org.apache.tomcat.util.descriptor.web.ErrorPage;

/** Tomcat, in any version since 9. */
public final class TomcatServer {
  private TomcatServer() {}

  public static Server start() throws LifecycleException {
    ServletContainerInitializer application =
        (classes, context) -> {
          ServletRegistration.Dynamic servlet = context.addServlet("work", new WorkServlet());
          servlet.setAsyncSupported(true);
          servlet.addMapping("/*");
          context
              .addFilter("catchAll", new CatchAll())
              .addMappingForUrlPatterns(null, true, CatchAll.PATHS);
        };
    return serve(application, page(Work.NAMED, "/own"), page(Throwable.class, "/any"));
  }

  private static ErrorPage page(Class<?> type, String location) {
    ErrorPage page = new ErrorPage();
    page.setExceptionType(type.getName());
    page.setLocation(location);
    return page;
  }

  public static Server serve(ServletContainerInitializer application, ErrorPage... pages)
      throws LifecycleException {
    // A JVM takes only one, and two Tomcats run here.
    TomcatURLStreamHandlerFactory.disable();
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir(Scratch.folder().toString());
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    Context context = tomcat.addContext("", null);
    context.setParentClassLoader(TomcatServer.class.getClassLoader());
    context.addServletContainerInitializer(application, null);
    for (ErrorPage page : pages) {
      context.addErrorPage(page);
    }
    tomcat.start();
    return new Server(tomcat.getConnector().getLocalPort(), tomcat::stop);
  }
}
