package dev.fusebox.edge.container;

import dev.fusebox.edge.Server;
import jakarta.servlet.ServletRegistration;
import jakarta.ws.rs.ext.RuntimeDelegate;
import org.jboss.resteasy.core.providerfactory.ResteasyProviderFactoryImpl;
import org.jboss.resteasy.plugins.server.servlet.HttpServlet30Dispatcher;

/** RESTEasy on Tomcat. */
public final class ResteasyServer {
  private ResteasyServer() {}

  public static Server start() throws Exception {
    // Jersey runs in this JVM too.
    RuntimeDelegate.setInstance(new ResteasyProviderFactoryImpl());
    return TomcatServer.serve(
        (classes, context) -> {
          ServletRegistration.Dynamic servlet =
              context.addServlet("resteasy", new HttpServlet30Dispatcher());
          servlet.setInitParameter("jakarta.ws.rs.Application", JaxRsApplication.class.getName());
          servlet.setAsyncSupported(true);
          servlet.setLoadOnStartup(1);
          servlet.addMapping("/*");
        });
  }
}
