package dev.fusebox.tests.corpus;

import static dev.fusebox.tests.corpus.Surroundings.PARTNER;
import static dev.fusebox.tests.corpus.Surroundings.TIMEOUT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.ServiceUnavailableException;
import java.io.IOException;
import java.net.URI;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.classic.methods.HttpPatch;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.BasicHttpClientResponseHandler;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.apache.hc.core5.util.Timeout;
import org.glassfish.grizzly.http.server.HttpServer;
import org.glassfish.grizzly.threadpool.ThreadPoolConfig;
import org.glassfish.jersey.grizzly2.httpserver.GrizzlyHttpServerFactory;
import org.glassfish.jersey.server.ResourceConfig;

/**
 * Jersey on Grizzly, with OkHttp, Apache HttpClient 5 and {@code HttpURLConnection}. Their reads
 * keep the transparent retries that they make by default.
 */
@Path("/")
public class JaxRsService {
  private static final int THREADS = 64;

  private final OkHttpClient okHttp = new OkHttpClient.Builder().callTimeout(TIMEOUT).build();
  private final OkHttpClient okHttpOnce =
      okHttp.newBuilder().retryOnConnectionFailure(false).build();
  private final CloseableHttpClient apache =
      HttpClients.custom()
          .setConnectionManager(
              PoolingHttpClientConnectionManagerBuilder.create()
                  .setMaxConnPerRoute(THREADS)
                  .build())
          .setDefaultRequestConfig(
              RequestConfig.custom().setResponseTimeout(Timeout.of(TIMEOUT)).build())
          .build();

  public static void main(String[] args) throws Exception {
    HttpServer server =
        GrizzlyHttpServerFactory.createHttpServer(
            URI.create("http://127.0.0.1:0/"),
            new ResourceConfig().register(new JaxRsService()),
            /* start= */ false);
    var listener = server.getListeners().iterator().next();
    listener
        .getTransport()
        .setWorkerThreadPoolConfig(
            ThreadPoolConfig.defaultConfig().setCorePoolSize(THREADS).setMaxPoolSize(THREADS));
    server.start();
    Surroundings.announce(listener.getPort());
    Thread.currentThread().join();
  }

  private String send(OkHttpClient client, Request.Builder request, String path)
      throws IOException {
    try (Response response = client.newCall(request.url(PARTNER + path).build()).execute()) {
      if (!response.isSuccessful()) {
        throw new IOException("status " + response.code());
      }
      return response.body().string();
    }
  }

  private String get(String path) throws IOException {
    return send(okHttp, new Request.Builder(), path);
  }

  private String post(String path) throws IOException {
    return send(okHttpOnce, payment(), path);
  }

  private static Request.Builder payment() {
    return new Request.Builder().post(RequestBody.create("{\"amount\": 5}", null));
  }

  private String patch(String key) throws IOException {
    HttpPatch patch = new HttpPatch(PARTNER + "/balance");
    patch.setEntity(new StringEntity("{\"add\": 5}"));
    if (key != null) {
      patch.setHeader("X-Idempotency-Key", key);
    }
    return execute(patch);
  }

  /** Apache's client has no timeout for a whole call, so a timer cancels it. */
  private String execute(HttpUriRequestBase request) throws IOException {
    CompletableFuture.delayedExecutor(TIMEOUT.toMillis(), MILLISECONDS).execute(request::cancel);
    return apache.execute(request, new BasicHttpClientResponseHandler());
  }

  private static String read(String path, int timeoutMillis) throws IOException {
    var connection = URI.create(PARTNER + path).toURL().openConnection();
    connection.setReadTimeout(timeoutMillis);
    try (var body = connection.getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }

  @Case("no-timeout")
  @GET
  @Path("waitsForEver")
  public String waitsForEver() throws IOException {
    return read("/stock", 0);
  }

  @Case("no-deadline")
  @GET
  @Path("timesOutOnlyOnSilence")
  public String timesOutOnlyOnSilence() throws IOException {
    return read("/reviews", (int) TIMEOUT.toMillis());
  }

  @Case
  @GET
  @Path("timesOut")
  public String timesOut() throws IOException {
    return get("/reviews");
  }

  @Case("retry-no-pause")
  @GET
  @Path("retriesAtOnce")
  public String retriesAtOnce() throws Exception {
    return Attempts.upTo(3, 0, () -> get("/prices"));
  }

  @Case
  @GET
  @Path("leavesRetriesToOkHttp")
  public String leavesRetriesToOkHttp() throws IOException {
    return get("/prices");
  }

  /** By default OkHttp sends a POST again when a pooled connection fails, and both arrive. */
  @Case("repeated-write")
  @POST
  @Path("letsOkHttpPostAgain")
  public String letsOkHttpPostAgain() throws IOException {
    return send(okHttp, payment(), "/charges");
  }

  @Case
  @POST
  @Path("postsOnceWithOkHttp")
  public String postsOnceWithOkHttp() throws IOException {
    return post("/charges");
  }

  @Case
  @GET
  @Path("leavesRetriesToApache")
  public String leavesRetriesToApache() throws IOException {
    return execute(new HttpGet(PARTNER + "/prices"));
  }

  @Case("repeated-write")
  @POST
  @Path("patchesTwice")
  public String patchesTwice() throws Exception {
    return Attempts.upTo(2, 50, () -> patch(null));
  }

  @Case
  @POST
  @Path("patchesWithOneKey")
  public String patchesWithOneKey() throws Exception {
    String key = UUID.randomUUID().toString();
    return Attempts.upTo(2, 50, () -> patch(key));
  }

  @Case("lost-write")
  @POST
  @Path("ignoresTheStatus")
  public String ignoresTheStatus() throws IOException {
    okHttpOnce.newCall(payment().url(PARTNER + "/orders").build()).execute().close();
    return "ordered at " + System.currentTimeMillis();
  }

  @Case
  @POST
  @Path("queuesAFailedOrder")
  public String queuesAFailedOrder() throws IOException {
    try {
      post("/orders");
    } catch (IOException e) {
      post("/outbox");
    }
    return "ordered at " + System.currentTimeMillis();
  }

  @Case("partial-write")
  @POST
  @Path("writesBeforeItReads")
  public String writesBeforeItReads() throws IOException {
    return post("/charges") + get("/address") + post("/shipments");
  }

  @Case
  @POST
  @Path("readsBeforeItWrites")
  public String readsBeforeItWrites() throws IOException {
    return get("/address") + post("/shipments");
  }

  @Case("wrong-status")
  @GET
  @Path("blamesTheCaller")
  public String blamesTheCaller() {
    return prices().orElseThrow(BadRequestException::new);
  }

  @Case
  @GET
  @Path("saysUnavailable")
  public String saysUnavailable() {
    return prices().orElseThrow(ServiceUnavailableException::new);
  }

  @Case("crash")
  @GET
  @Path("opensAnEmptyOptional")
  public String opensAnEmptyOptional() {
    return prices().get();
  }

  private Optional<String> prices() {
    try {
      return Optional.of(get("/prices"));
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
