package dev.fusebox.integrations.client.grpc;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where gRPC's channels are hooked. */
public final class GrpcHooks {

  private GrpcHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
                "gRPC",
                "dev.fusebox.integrations.client.grpc.GrpcHandlers",
                Hook.on("io.grpc.internal.ManagedChannelImpl$RealChannel", "newCall", "newCall"))
            .recognizedBy("io.grpc.internal.ManagedChannelImpl")
            .usingSocketsIn("io.grpc."));
  }
}
