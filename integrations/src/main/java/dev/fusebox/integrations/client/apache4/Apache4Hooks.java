package dev.fusebox.integrations.client.apache4;

import dev.fusebox.integrations.client.resource.ResourceHooks;
import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where Apache HttpClient 4 and HttpAsyncClient 4 are hooked. */
public final class Apache4Hooks {
  private static final String HERE = "dev.fusebox.integrations.client.apache4.";

  private Apache4Hooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
                "Apache HttpClient 4",
                HERE + "Apache4ClassicHandlers",
                Hook.on("org.apache.http.impl.execchain.MainClientExec", "execute", "execute"),
                Hook.on("org.apache.http.impl.execchain.MinimalClientExec", "execute", "execute"))
            .recognizedBy("org.apache.http.impl.client.DefaultRequestDirector"),
        HookSet.of(
            "Apache HttpCore 4",
            HERE + "CoreHandlers",
            Hook.on("org.apache.http.protocol.HttpRequestExecutor", "execute", "sending")),
        HookSet.of(
                "Apache HttpAsyncClient 4",
                HERE + "Apache4AsyncHandlers",
                Hook.on(
                    "org.apache.http.impl.nio.client.InternalHttpAsyncClient",
                    "execute(Lorg/apache/http/nio/protocol/HttpAsyncRequestProducer;",
                    "execute"))
            .usingSocketsIn("org.apache.http.impl.nio.", "org.apache.http.nio."),
        HookSet.of(
            "Apache HttpClient 4's responses",
            ResourceHooks.HANDLERS,
            ResourceHooks.opens("org.apache.http.impl.client.InternalHttpClient", "doExecute"),
            ResourceHooks.opens(
                "org.apache.http.impl.execchain.ResponseEntityProxy", "getContent()")),
        HookSet.of(
            "Apache HttpClient 4 (for guards)",
            HERE + "Apache4ClassicGuards",
            Hook.on("org.apache.http.impl.execchain.MainClientExec", "execute", "execute"),
            Hook.on("org.apache.http.impl.execchain.MinimalClientExec", "execute", "execute")),
        HookSet.of(
            "Apache HttpAsyncClient 4 (for guards)",
            HERE + "Apache4AsyncGuards",
            Hook.on(
                "org.apache.http.impl.nio.client.InternalHttpAsyncClient",
                "execute(Lorg/apache/http/nio/protocol/HttpAsyncRequestProducer;",
                "execute")));
  }
}
