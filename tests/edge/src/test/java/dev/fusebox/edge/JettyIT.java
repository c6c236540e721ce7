package dev.fusebox.edge;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.eclipse.jetty.ee10.servlet.ErrorPageErrorHandler;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;

class JettyIT extends ServletSuite {
  @Override
  Server start() throws Exception {
    ErrorPageErrorHandler pages = new ErrorPageErrorHandler();
    pages.addErrorPage(Work.NAMED, "/own");
    pages.addErrorPage(Throwable.class, "/any");
    ServletContextHandler context = new ServletContextHandler();
    context.setErrorHandler(pages);
    context.addServletContainerInitializer(APPLICATION);
    var jetty =
        new org.eclipse.jetty.server.Server(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    jetty.setHandler(context);
    jetty.start();
    return new Server(jetty.getURI().getPort(), jetty::stop);
  }
}
