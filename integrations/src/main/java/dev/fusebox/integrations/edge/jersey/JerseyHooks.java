package dev.fusebox.integrations.edge.jersey;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where Jersey is hooked. */
public final class JerseyHooks {
  private static final String HANDLERS = "dev.fusebox.integrations.edge.jersey.JerseyHandlers";

  private JerseyHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
            "Jersey",
            HANDLERS,
            Hook.on("org.glassfish.jersey.server.ServerRuntime", "process", "begin"),
            Hook.on(
                "org.glassfish.jersey.server.internal.routing.RoutingStage",
                "apply(Lorg/",
                "route"),
            Hook.on(
                "org.glassfish.jersey.server.ServerRuntime$Responder", "writeResponse", "write"),
            Hook.on("org.glassfish.jersey.server.ServerRuntime$Responder", "release", "end")),
        HookSet.of(
            "Jersey's exception mappers",
            "dev.fusebox.integrations.edge.jersey.MapperHandlers",
            Hook.on("org.glassfish.jersey.internal.ExceptionMapperFactory", "findMapping", "map")));
  }
}
