package dev.fusebox.edge.container;

import dev.fusebox.edge.Server;
import dev.fusebox.edge.Work;
import io.undertow.Undertow;
import io.undertow.servlet.Servlets;
import io.undertow.servlet.api.DeploymentInfo;
import io.undertow.servlet.api.DeploymentManager;
import io.undertow.servlet.util.ImmediateInstanceFactory;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletException;
import java.net.InetSocketAddress;

/** Undertow, in any version since 2.2. */
public final class UndertowServer {
  private UndertowServer() {}

  public static Server start() throws ServletException {
    DeploymentInfo application =
        Servlets.deployment()
            .setClassLoader(UndertowServer.class.getClassLoader())
            .setContextPath("/")
            .setDeploymentName("work")
            .addServlet(
                Servlets.servlet(
                        "work",
                        WorkServlet.class,
                        new ImmediateInstanceFactory<>(new WorkServlet()))
                    .setAsyncSupported(true)
                    .addMapping("/*"))
            .addFilter(
                Servlets.filter(
                    "catchAll", CatchAll.class, new ImmediateInstanceFactory<>(new CatchAll())))
            .addFilterUrlMapping("catchAll", CatchAll.PATHS, DispatcherType.REQUEST)
            .addErrorPages(
                Servlets.errorPage("/own", Work.NAMED),
                Servlets.errorPage("/any", Throwable.class));
    DeploymentManager manager = Servlets.newContainer().addDeployment(application);
    manager.deploy();
    Undertow undertow =
        Undertow.builder().addHttpListener(0, "127.0.0.1").setHandler(manager.start()).build();
    undertow.start();
    InetSocketAddress address = (InetSocketAddress) undertow.getListenerInfo().get(0).getAddress();
    return new Server(address.getPort(), undertow::stop);
  }
}
