package dev.fusebox.control.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fusebox.control.BreakerChange;
import dev.fusebox.control.Event;
import dev.fusebox.control.Fault;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.FeatureChange;
import dev.fusebox.control.Figures;
import dev.fusebox.control.GuardDescription;
import dev.fusebox.control.Histograms;
import dev.fusebox.control.History;
import dev.fusebox.control.Instance;
import dev.fusebox.control.LiveChange;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.Setting;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.ShedChange;
import dev.fusebox.control.Status;
import dev.fusebox.control.Switches;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.TesterHeader;
import dev.fusebox.control.TesterLease;
import dev.fusebox.control.TesterStats;
import dev.fusebox.control.TraceOrder;
import dev.fusebox.control.TraceReport;
import dev.fusebox.control.UnreachableException;
import dev.fusebox.control.text.Durations;
import dev.fusebox.control.text.Names;
import java.io.IOException;
import java.net.InetAddress;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An agent, or a fleet's dashboard, over HTTP. It holds no resource, so there is nothing to close.
 */
public final class RemoteInstance implements Instance {
  private static final String TOKEN_MARK = "token=";

  private final URI url;
  private final String token;
  private final @Nullable String member;
  private final Endpoint api;

  /** An agent at {@code http://HOST:PORT}; the scheme may be left out. */
  public RemoteInstance(String url, String token) {
    this(url, token, null);
  }

  private RemoteInstance(String url, String token, @Nullable String member) {
    this.member = member;
    this.url = parse(url);
    this.token = token.strip();
    if (!this.token.chars().allMatch(c -> c >= ' ' && c <= '~')) {
      throw new IllegalArgumentException(
          "the token for " + this.url + " must be one line of ASCII");
    }
    this.api =
        new Endpoint(
            this.url.toString(), this.token, member == null ? "" : "instances=" + encode(member));
  }

  /**
   * The agent behind a link such as {@code http://127.0.0.1:7070/#token=...}.
   *
   * @param defaultToken used if the link has none
   */
  public static RemoteInstance at(String link, @Nullable String defaultToken) {
    String[] parts = link.split("#", 2);
    int mark = parts.length == 2 ? parts[1].indexOf(TOKEN_MARK) : -1;
    if (mark >= 0) {
      String typed = parts[1].substring(mark + TOKEN_MARK.length()).split("&", 2)[0];
      // A plus in a fragment is a plus, and base64 tokens are full of them.
      return new RemoteInstance(parts[0], URLDecoder.decode(typed.replace("+", "%2B"), UTF_8));
    }
    if (defaultToken == null || defaultToken.isBlank()) {
      throw new IllegalArgumentException(
          "no token for " + parse(parts[0]) + "; put it after #token= or in FUSEBOX_TOKEN");
    }
    return new RemoteInstance(parts[0], defaultToken);
  }

  /** One member of the fleet whose dashboard this is, reached through that dashboard. */
  public RemoteInstance only(String memberId) {
    return new RemoteInstance(url(), token, memberId);
  }

  /** Its host and port, which name it in a fleet. */
  public String id() {
    return member != null ? member : url.getRawAuthority() + url.getRawPath();
  }

  /** Its address, with no token and no slash at the end. */
  public String url() {
    return url.toString();
  }

  /** The page's address with the token, for a terminal and never for a log. */
  public String link() {
    return url + "/#" + TOKEN_MARK + encode(token);
  }

  /** One client for each address that this one's host name has now. */
  public List<RemoteInstance> eachAddress() {
    try {
      URL named = url.toURL();
      List<RemoteInstance> each = new ArrayList<>();
      for (InetAddress address : InetAddress.getAllByName(named.getHost())) {
        URI direct =
            new URI(
                url.getScheme(),
                null,
                address.getHostAddress(),
                named.getPort(),
                url.getPath(),
                null,
                null);
        each.add(new RemoteInstance(direct.toString(), token));
      }
      return each;
    } catch (IOException | URISyntaxException e) {
      throw new UnreachableException("cannot find the addresses of " + id(), e);
    }
  }

  /** Finds out whether its JVM is running, without asking it for any work. */
  public Ping ping(Duration timeout) {
    return api.ping(timeout);
  }

  @Override
  public Status status() {
    Status status = api.get("/api/status", Status.class);
    if (member == null) {
      return status;
    }
    Status.Member only = status.members().get(0);
    Status own = only.status();
    if (own == null || only.error() != null) {
      throw new UnreachableException(String.valueOf(only.error()));
    }
    return own;
  }

  @Override
  public List<TargetStats> targets() {
    return api.list("/api/targets", TargetStats[].class);
  }

  @Override
  public List<TargetStats> targets(String pattern) {
    return api.list("/api/targets?target=" + encode(pattern), TargetStats[].class);
  }

  @Override
  public List<Histograms> histograms(String pattern) {
    return api.list("/api/histograms?target=" + encode(pattern), Histograms[].class);
  }

  @Override
  public History history(String target, long after) {
    return api.get("/api/history?target=" + encode(target) + "&after=" + after, History.class);
  }

  @Override
  public List<Event> events(long after) {
    return api.list("/api/events?after=" + after, Event[].class);
  }

  @Override
  public List<TesterStats> testers() {
    return api.list("/api/testers", TesterStats[].class);
  }

  @Override
  public Figures seenBy(TesterHeader tester) {
    String header = "?tester=" + encode(tester.toString());
    return new Figures() {
      @Override
      public List<TargetStats> targets(String pattern) {
        return api.list(
            "/api/targets" + header + "&target=" + encode(pattern), TargetStats[].class);
      }

      @Override
      public List<Histograms> histograms(String pattern) {
        return api.list(
            "/api/histograms" + header + "&target=" + encode(pattern), Histograms[].class);
      }

      @Override
      public List<Event> events(long after) {
        return api.list("/api/events" + header + "&after=" + after, Event[].class);
      }
    };
  }

  @Override
  public void keepTester(TesterLease lease) {
    api.send("POST", "/api/testers", lease);
  }

  @Override
  public void startTrace(TraceOrder order) {
    api.send("POST", "/api/traces", order);
  }

  @Override
  public TraceReport trace(TesterHeader tester) {
    return api.get("/api/traces?tester=" + encode(tester.toString()), TraceReport.class);
  }

  @Override
  public List<Fault> faults() {
    return api.list("/api/faults", Fault[].class);
  }

  @Override
  public List<Fault> endedFaults() {
    return api.list("/api/faults/ended", Fault[].class);
  }

  @Override
  public Fault addFault(FaultSpec spec) {
    return api.send("POST", "/api/faults", spec, Fault.class);
  }

  @Override
  public Fault renewFault(String id, @Nullable Duration lease) {
    String query = lease == null ? "" : "?for=" + encode(Durations.format(lease));
    return api.send("POST", faultPath(id) + "/renew" + query, null, Fault.class);
  }

  @Override
  public void removeFault(String id) {
    api.send("DELETE", faultPath(id), null);
  }

  @Override
  public void stopAll() {
    api.send("DELETE", "/api/faults", null);
  }

  @Override
  public List<Setting> settings(String pattern) {
    return api.list("/api/settings?target=" + encode(pattern), Setting[].class);
  }

  @Override
  public List<LiveChange> liveChanges() {
    return api.list("/api/changes", LiveChange[].class);
  }

  @Override
  public List<GuardDescription> guards() {
    return api.list("/api/guards", GuardDescription[].class);
  }

  @Override
  public List<Setting> liveSettings() {
    return api.list("/api/settings/live", Setting[].class);
  }

  @Override
  public void set(SettingsChange change) {
    api.send("POST", "/api/settings", change);
  }

  @Override
  public void unset(String pattern, List<String> keys, Setting.Layer layer) {
    String query = keys.stream().map(key -> "&key=" + encode(key)).collect(Collectors.joining());
    if (layer != Setting.Layer.usualFor(keys)) {
      query += "&layer=" + layer;
    }
    api.send("DELETE", "/api/settings?target=" + encode(pattern) + query, null);
  }

  @Override
  public String exportSettings() {
    return new String(api.send("GET", "/api/settings/export", null), UTF_8);
  }

  @Override
  public Switches switches() {
    return api.get("/api/switches", Switches.class);
  }

  @Override
  public void switchFeature(FeatureChange change) {
    api.send("POST", "/api/switches", change);
  }

  @Override
  public void shed(ShedChange change) {
    api.send("POST", "/api/shedding", change);
  }

  @Override
  public void changeBreaker(BreakerChange change) {
    api.send("POST", "/api/breakers", change);
  }

  @Override
  public void resetGuards() {
    api.send("POST", "/api/guards/reset", null);
  }

  @Override
  public List<String> methods(String pattern) {
    return api.list("/api/methods?pattern=" + encode(pattern), String[].class);
  }

  /** Has the server start an audit, which {@link #audit} then follows. */
  public AuditView startAudit(AuditOrder order) {
    return api.send("POST", "/api/audits", order, AuditView.class);
  }

  public AuditView audit(String id) {
    return api.get("/api/audits/" + encode(id), AuditView.class);
  }

  public void cancelAudit(String id) {
    api.send("DELETE", "/api/audits/" + encode(id), null);
  }

  @Override
  public String toString() {
    return url();
  }

  /** An empty id would leave the path of stop-all. */
  private static String faultPath(String id) {
    if (!FaultSpec.isId(id)) {
      throw new NotFoundException("no fault has the id " + Names.quote(id));
    }
    return "/api/faults/" + id;
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  private static URI parse(String typed) {
    String text = typed.strip().replaceFirst("/+$", "");
    try {
      URI url = new URI(text.contains("://") ? text : "http://" + text);
      // A URI finds no host in a name with an underscore, which Docker Compose's services often
      // have.
      URL parts = url.toURL();
      if (parts.getProtocol().matches("https?")
          && !parts.getHost().isEmpty()
          && parts.getPort() <= 65_535
          && parts.getUserInfo() == null
          && parts.getQuery() == null
          && parts.getRef() == null) {
        return url;
      }
    } catch (URISyntaxException | MalformedURLException | IllegalArgumentException e) {
      // Refused below. What was typed may hold a token, so neither it nor the cause is repeated.
    }
    throw new IllegalArgumentException(
        "an agent's URL must look like http://HOST:PORT or http://HOST:PORT/#token=TOKEN");
  }
}
