package dev.fusebox.integrations.client.resource;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where the JDK opens files and sockets. Clients add the methods that open their own resources. */
public final class ResourceHooks {
  /** The handlers of every set whose hooks note what a body opens. */
  public static final String HANDLERS = "dev.fusebox.integrations.client.resource.ResourceHandlers";

  private static final String FILES = "java.nio.file.Files";

  private ResourceHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
            "the JDK's streams",
            HANDLERS,
            opens(FILES, "newInputStream"),
            opens(FILES, "newOutputStream"),
            opens(FILES, "newBufferedReader"),
            opens(FILES, "newBufferedWriter"),
            opens(FILES, "newDirectoryStream"),
            opens(FILES, "lines"),
            opens(FILES, "list"),
            opens(FILES, "walk"),
            opens(FILES, "find"),
            opens("sun.nio.ch.FileChannelImpl", "open"),
            Hook.on("java.io.FileInputStream", "open", "openSelf").optional(),
            Hook.on("java.net.Socket", "connect(Ljava/net/SocketAddress;I)", "openSelf")
                .optional()));
  }

  /** Hooks a method whose result must be closed if a body returns it after its deadline. */
  public static Hook opens(String type, String method) {
    return Hook.on(type, method, "open").optional();
  }
}
