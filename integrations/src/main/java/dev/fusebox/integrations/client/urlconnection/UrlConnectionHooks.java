package dev.fusebox.integrations.client.urlconnection;

import dev.fusebox.integrations.client.resource.ResourceHooks;
import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where {@code HttpURLConnection} is hooked. */
public final class UrlConnectionHooks {

  private static final String CONNECTION = "sun.net.www.protocol.http.HttpURLConnection";

  private UrlConnectionHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
                "HttpURLConnection",
                "dev.fusebox.integrations.client.urlconnection.UrlConnectionHandlers",
                Hook.on(CONNECTION, "plainConnect()", "connect"),
                Hook.on(
                    "sun.net.www.protocol.https.AbstractDelegateHttpsURLConnection",
                    "connect()",
                    "connect"),
                Hook.on(CONNECTION, "writeRequests()", "write"),
                Hook.on("sun.net.www.http.HttpClient", "writeRequests", "sending"),
                Hook.on("sun.net.www.http.HttpClient", "parseHTTP", "read"),
                Hook.on("sun.net.www.http.HttpClient", "parseHTTPHeader", "parse"))
            .usingSocketsIn("sun.net.www.http.", "sun.net.www.protocol.http"),
        HookSet.of(
            "HttpURLConnection's responses",
            ResourceHooks.HANDLERS,
            ResourceHooks.opens(CONNECTION, "getInputStream()")),
        HookSet.of(
            "HttpURLConnection (for guards)",
            "dev.fusebox.integrations.client.urlconnection.UrlConnectionGuards",
            Hook.on(CONNECTION, "connect()", "connect"),
            Hook.on(
                "sun.net.www.protocol.https.AbstractDelegateHttpsURLConnection",
                "connect()",
                "connect"),
            Hook.on(CONNECTION, "getOutputStream()", "write"),
            Hook.on(CONNECTION, "getInputStream()", "read"),
            Hook.on(CONNECTION, "disconnect()", "disconnect")));
  }
}
