package dev.fusebox.dashboard;

import dev.fusebox.control.Instance;
import dev.fusebox.dashboard.view.Frames;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import java.util.List;

/** The running server. Closing it frees its port and ends its threads. */
public final class Dashboard implements AutoCloseable {
  private final Jobs jobs = new Jobs();
  private final LiveStream stream;
  private final Routes routes;
  private final Javalin server;

  private Dashboard(Instance instance, DashboardOptions options, EarlyConnections early) {
    AccessCheck gate = new AccessCheck(options);
    DrillApi drills = new DrillApi(jobs);
    stream = new LiveStream(() -> new Frames(instance, drills::views));
    routes = new Routes(instance, stream::refresh);
    InstanceApi.addTo(routes);
    ChangesApi.addTo(routes);
    drills.addTo(routes);
    new AuditApi(jobs).addTo(routes);
    PageApi.addTo(routes, instance, gate, stream);
    server = Javalin.create(config -> configure(config, options, early, gate));
  }

  /** Serves the instance on the options' channel. */
  public static Dashboard start(Instance instance, DashboardOptions options) {
    EarlyConnections early = EarlyConnections.accept(options.channel());
    Dashboard dashboard = null;
    try {
      dashboard = new Dashboard(instance, options, early);
      dashboard.server.start();
      GuestJetty.takeOver(dashboard.server, early);
      return dashboard;
    } catch (RuntimeException | LinkageError e) {
      early.abandon();
      if (dashboard != null) {
        dashboard.close();
      }
      throw e;
    }
  }

  @Override
  public void close() {
    stream.close();
    server.stop();
    jobs.close();
  }

  List<Routes.Route> routes() {
    return routes.all();
  }

  private void configure(
      JavalinConfig config, DashboardOptions options, EarlyConnections early, AccessCheck gate) {
    config.startup.showJavalinBanner = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.startup.startupWatcherEnabled = false;
    config.http.compressionStrategy = CompressionStrategy.NONE;
    config.http.prefer405over404 = true;
    // Otherwise ending a fault with an empty id would be stop-all.
    config.router.ignoreTrailingSlashes = false;
    GuestJetty.configure(config, options.channel(), early);
    config.routes.before(gate::check);
    config.routes.before(PageFiles::serve);
    routes.register(config.routes);
    Problem.register(config.routes);
  }
}
