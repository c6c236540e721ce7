package dev.fusebox.lab.audit.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fusebox.lab.load.LoadRequest;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The requests in a HAR file, as a browser saves it.
 *
 * @param skipped a sentence for each kind of entry that was left out
 */
public record HarFile(List<AuditRequest> requests, List<String> skipped) {
  private static final long MAX_BYTES = 256L << 20;

  private static final Set<String> ASSET_TYPES =
      Set.of("stylesheet", "script", "image", "font", "media", "manifest", "texttrack");
  private static final Pattern ASSET_MIME =
      Pattern.compile("(?i)^(image|font|audio|video)/|^text/css|javascript|font-woff|/wasm");
  private static final Pattern ASSET_PATH =
      Pattern.compile("(?i)\\.(m?js|css|map|png|jpe?g|gif|svg|ico|webp|avif|woff2?|ttf|otf|eot)$");

  /** These describe one connection, or would have the answer come from a cache or compressed. */
  private static final Set<String> DROPPED_HEADERS =
      Set.of(
          "host",
          "connection",
          "keep-alive",
          "proxy-connection",
          "te",
          "upgrade",
          "content-length",
          "transfer-encoding",
          "accept-encoding",
          "if-none-match",
          "if-modified-since");

  /** What a browser leaves as it is in a URL, and {@link URI} refuses. */
  private static final Pattern UNESCAPED = Pattern.compile("[ \"<>\\\\^`{|}]|%(?!\\p{XDigit}{2})");

  private record Entry(int number, JsonNode json, String method, URI address) {}

  /**
   * Reads a file. It keeps one of each request to the host that the page came from, or that has
   * most of the requests.
   *
   * @param writes whether to keep the requests that change something
   * @param host the {@code host:port} to keep instead; null to choose it from the file
   */
  public static HarFile read(Path file, boolean writes, @Nullable String host) {
    try {
      return choose(entries(file), writes, host);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
    }
  }

  private static JsonNode entries(Path file) {
    // Chrome nests a script's call stack deeply, and saves whole responses as strings.
    ObjectMapper mapper = new ObjectMapper();
    mapper
        .getFactory()
        .disable(JsonParser.Feature.INCLUDE_SOURCE_IN_LOCATION)
        .setStreamReadConstraints(
            StreamReadConstraints.builder().maxStringLength((int) MAX_BYTES).build());
    try {
      if (Files.size(file) > MAX_BYTES) {
        throw new IllegalArgumentException("larger than 256 MiB; save it without content");
      }
      JsonNode entries = mapper.readTree(file.toFile()).path("log").path("entries");
      if (!entries.isArray()) {
        throw new IllegalArgumentException("not a HAR file: it has no list at log.entries");
      }
      return entries;
    } catch (NoSuchFileException e) {
      throw new IllegalArgumentException("no such file", e);
    } catch (JsonProcessingException e) {
      // The parser's message quotes the file, which holds credentials.
      String line = e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
      throw new IllegalArgumentException("not a HAR file: the JSON is not valid" + line);
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot be read: " + e.getMessage(), e);
    }
  }

  private static HarFile choose(JsonNode all, boolean writes, @Nullable String wantedHost) {
    Map<String, Integer> skipped = new LinkedHashMap<>();
    List<Entry> entries = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      Entry entry = entry(i + 1, all.get(i));
      if (entry == null || isAssetOrStream(entry)) {
        skipped.merge("static assets, streams and preflights", 1, Integer::sum);
      } else {
        entries.add(entry);
      }
    }
    String host = wantedHost != null ? wantedHost.strip() : ownHost(entries);
    Map<List<String>, AuditRequest> requests = new LinkedHashMap<>();
    for (Entry entry : entries) {
      String body = body(entry.json.path("request").path("postData"));
      if (!hostOf(entry).equalsIgnoreCase(host)) {
        skipped.merge("to " + hostOf(entry) + " (--host chooses it)", 1, Integer::sum);
      } else if (!writes && !Set.of("GET", "HEAD").contains(entry.method)) {
        skipped.merge("that write (--writes sends them)", 1, Integer::sum);
      } else if (body == null && entry.json.path("request").path("bodySize").asLong() > 0) {
        skipped.merge("whose body was not saved", 1, Integer::sum);
      } else {
        List<String> identity = List.of(entry.method, entry.address.toString(), "" + body);
        // The last one has the newest cookies.
        if (requests.put(identity, request(entry, body)) != null) {
          skipped.merge("repeats", 1, Integer::sum);
        }
      }
    }
    List<String> notes = new ArrayList<>();
    skipped.forEach(
        (why, count) -> notes.add("Skipped in the HAR file: " + count + " " + why + "."));
    if (requests.isEmpty()) {
      throw new IllegalArgumentException(
          ("it has no request to send. " + String.join(" ", notes)).strip());
    }
    return new HarFile(List.copyOf(requests.values()), notes);
  }

  /** Null for a URL that is not HTTP's, such as {@code data:} or {@code wss:}. */
  private static @Nullable Entry entry(int number, JsonNode json) {
    JsonNode request = json.path("request");
    if (!request.path("url").isTextual()) {
      throw new IllegalArgumentException("entry " + number + " has no request.url");
    }
    String url = request.path("url").asText().strip().replaceFirst("#.*", "");
    if (!url.regionMatches(true, 0, "http", 0, 4)) {
      return null;
    }
    String escaped =
        UNESCAPED
            .matcher(url)
            .replaceAll(found -> "%%%02X".formatted((int) found.group().charAt(0)));
    try {
      String method = LoadRequest.method(request.path("method").asText(), null);
      return new Entry(number, json, method, LoadRequest.address(escaped));
    } catch (IllegalArgumentException e) {
      return null; // A browser accepts hosts that a URL may not have. No service is audited there.
    }
  }

  private static boolean isAssetOrStream(Entry entry) {
    JsonNode response = entry.json.path("response");
    String mime = response.path("content").path("mimeType").asText();
    boolean asset =
        ASSET_TYPES.contains(entry.json.path("_resourceType").asText())
            || ASSET_MIME.matcher(mime).find()
            || ASSET_PATH.matcher(entry.address.getRawPath()).find();
    return (asset && entry.method.equals("GET"))
        || entry.method.equals("OPTIONS")
        || mime.startsWith("text/event-stream")
        || response.path("status").asInt() == 101;
  }

  /**
   * The host of the first page. Requests go to no other unless the user names it, because a busy
   * third party may have most of them. With no page, it is the host of most requests.
   */
  private static String ownHost(List<Entry> entries) {
    Map<String, Integer> counts = new LinkedHashMap<>();
    for (Entry entry : entries) {
      String mime = entry.json.path("response").path("content").path("mimeType").asText();
      if (entry.json.path("_resourceType").asText(mime).matches("document|text/html.*")) {
        return hostOf(entry);
      }
      counts.merge(hostOf(entry), 1, Integer::sum);
    }
    return counts.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse("");
  }

  private static String hostOf(Entry entry) {
    int port = entry.address.getPort();
    return entry.address.getHost().toLowerCase(Locale.ROOT) + (port < 0 ? "" : ":" + port);
  }

  private static @Nullable String body(JsonNode data) {
    if (!data.path("text").asText().isEmpty()) {
      return data.path("text").asText();
    }
    if (data.path("params").isEmpty() || data.path("mimeType").asText().startsWith("multipart/")) {
      return null;
    }
    StringJoiner form = new StringJoiner("&");
    for (JsonNode field : data.path("params")) {
      form.add(
          URLEncoder.encode(field.path("name").asText(), UTF_8)
              + "="
              + URLEncoder.encode(field.path("value").asText(), UTF_8));
    }
    return form.toString();
  }

  private static AuditRequest request(Entry entry, @Nullable String body) {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (JsonNode header : entry.json.path("request").path("headers")) {
      String name = header.path("name").asText().strip();
      if (!name.startsWith(":") && !DROPPED_HEADERS.contains(name.toLowerCase(Locale.ROOT))) {
        LoadRequest.addHeader(headers, name, header.path("value").asText());
      }
    }
    try {
      return AuditRequest.of(entry.address.toString(), entry.method, headers, body);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("entry " + entry.number + ": " + e.getMessage(), e);
    }
  }
}
