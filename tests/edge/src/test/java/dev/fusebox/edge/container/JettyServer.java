package dev.fusebox.edge.container;

import dev.fusebox.edge.Server;
import dev.fusebox.edge.Work;
import jakarta.servlet.DispatcherType;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.EnumSet;
import org.eclipse.jetty.ee10.servlet.ErrorPageErrorHandler;
import org.eclipse.jetty.ee10.servlet.FilterHolder;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;

/** Jetty, in any version since 9.4. */
public final class JettyServer {
  private JettyServer() {}

  public static Server start() throws Exception {
    ErrorPageErrorHandler pages = new ErrorPageErrorHandler();
    pages.addErrorPage(Work.NAMED, "/own");
    pages.addErrorPage(Throwable.class, "/any");
    ServletHolder servlet = new ServletHolder(new WorkServlet());
    servlet.setAsyncSupported(true);
    ServletContextHandler context = new ServletContextHandler();
    context.setErrorHandler(pages);
    context.addServlet(servlet, "/*");
    context.addFilter(
        new FilterHolder(new CatchAll()), CatchAll.PATHS, EnumSet.of(DispatcherType.REQUEST));
    var jetty =
        new org.eclipse.jetty.server.Server(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    jetty.setHandler(context);
    jetty.start();
    return new Server(jetty.getURI().getPort(), jetty::stop);
  }
}
