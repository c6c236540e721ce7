package dev.fusebox.edge.container;

import dev.fusebox.edge.Server;
import jakarta.servlet.ServletRegistration;
import jakarta.ws.rs.ext.RuntimeDelegate;
import org.glassfish.jersey.server.ResourceConfig;
import org.glassfish.jersey.server.internal.RuntimeDelegateImpl;
import org.glassfish.jersey.servlet.ServletContainer;

/** Jersey on Tomcat. */
public final class JerseyServer {
  private JerseyServer() {}

  /** The application. It makes Jersey the JVM's JAX-RS, since RESTEasy runs here too. */
  public static ResourceConfig application() {
    RuntimeDelegate.setInstance(new RuntimeDelegateImpl());
    return ResourceConfig.forApplication(new JaxRsApplication());
  }

  public static Server start() throws Exception {
    return TomcatServer.serve(
        (classes, context) -> {
          ServletRegistration.Dynamic servlet =
              context.addServlet("jersey", new ServletContainer(application()));
          servlet.setAsyncSupported(true);
          servlet.setLoadOnStartup(1);
          servlet.addMapping("/*");
        });
  }
}
