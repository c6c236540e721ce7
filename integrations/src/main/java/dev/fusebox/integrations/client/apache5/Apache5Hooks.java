package dev.fusebox.integrations.client.apache5;

import dev.fusebox.integrations.client.resource.ResourceHooks;
import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where Apache HttpClient 5 is hooked. */
public final class Apache5Hooks {
  private static final String HERE = "dev.fusebox.integrations.client.apache5.";

  private Apache5Hooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
                "Apache HttpClient 5",
                HERE + "ClassicHandlers",
                Hook.on(
                    "org.apache.hc.client5.http.impl.classic.ConnectExec", "execute", "connect"),
                Hook.on(
                    "org.apache.hc.client5.http.impl.classic.MainClientExec", "execute", "sending"),
                Hook.on(
                    "org.apache.hc.client5.http.impl.classic.InternalExecRuntime",
                    "execute",
                    "exchange"))
            .recognizedBy("org.apache.hc.client5.http.impl.classic.HttpClientBuilder"),
        HookSet.of(
                "Apache HttpClient 5 (async)",
                HERE + "AsyncHandlers",
                Hook.on(
                    "org.apache.hc.client5.http.impl.async.AsyncConnectExec", "execute", "connect"))
            .recognizedBy("org.apache.hc.client5.http.impl.async.HttpAsyncClientBuilder")
            .usingSocketsIn("org.apache.hc.core5.reactor."),
        HookSet.of(
            "Apache HttpClient 5's responses",
            ResourceHooks.HANDLERS,
            ResourceHooks.opens(
                "org.apache.hc.client5.http.impl.classic.InternalHttpClient", "doExecute"),
            ResourceHooks.opens(
                "org.apache.hc.client5.http.impl.classic.ResponseEntityProxy", "getContent()")),
        HookSet.of(
            "Apache HttpClient 5 (for guards)",
            HERE + "ClassicGuards",
            Hook.on("org.apache.hc.client5.http.impl.classic.ConnectExec", "execute", "connect")),
        HookSet.of(
            "Apache HttpClient 5 (async, for guards)",
            HERE + "AsyncGuards",
            Hook.on(
                "org.apache.hc.client5.http.impl.async.AsyncConnectExec", "execute", "connect")));
  }
}
