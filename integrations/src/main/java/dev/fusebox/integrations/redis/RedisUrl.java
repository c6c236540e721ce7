package dev.fusebox.integrations.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fusebox.control.text.Durations;
import dev.fusebox.control.text.Names;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/**
 * The agent's {@code redis} option. {@link java.net.URI} cannot read it whole, since it may list
 * several hosts. No message quotes any part of it, as a mistyped URL may have its password
 * anywhere.
 */
final class RedisUrl {
  /** What may follow the request mark. */
  enum Option {
    MASTER,
    PREFIX,
    DEADLINE,
    SENTINEL_USER,
    SENTINEL_PASSWORD,
    TRUST_STORE,
    TRUST_STORE_PASSWORD,
    KEY_STORE,
    KEY_STORE_PASSWORD
  }

  private static final Pattern FORM =
      Pattern.compile(
          "redis(?<tls>s)?(?:[-+](?:(?<sentinel>sentinel)|cluster))?://(?:(?<login>.*)@)?"
              + "(?<hosts>[^/?#]+)(?:/(?<database>\\d{0,5}))?(?:\\?(?<options>[^#]*))?"
              + "(?:#(?<master>.+))?",
          Pattern.CASE_INSENSITIVE);

  final boolean tls;
  final List<HostAndPort> hosts = new ArrayList<>();
  final @Nullable String user;
  final @Nullable String password;
  final int database;
  final long deadlineNanos;
  private final Map<Option, String> options = new EnumMap<>(Option.class);

  RedisUrl(String text) {
    Matcher url = FORM.matcher(text.strip());
    if (!url.matches()) {
      throw invalid("write it like redis://host:6379 or rediss://user:password@host:6380/0");
    }
    tls = url.group("tls") != null;
    String login = url.group("login") == null ? "" : url.group("login");
    if (login.toLowerCase(Locale.ROOT).matches(".*[?&]\\w+password=.*")) {
      throw invalid("write an @ in an option as %40");
    }
    int colon = login.indexOf(':');
    user = colon > 0 ? decoded(login.substring(0, colon)) : null;
    password = colon + 1 < login.length() ? decoded(login.substring(colon + 1)) : null;
    String number = url.group("database");
    database = number == null || number.isEmpty() ? 0 : Integer.parseInt(number);
    if (url.group("options") != null) {
      readOptions(url.group("options"));
    }
    if (url.group("master") != null) {
      options.put(Option.MASTER, decoded(url.group("master")));
    }
    boolean sentinel = url.group("sentinel") != null;
    if (sentinel != options.containsKey(Option.MASTER)) {
      throw invalid("write Sentinel's like redis-sentinel://host:26379?master=NAME");
    }
    for (String host : url.group("hosts").split("[,;]", -1)) {
      hosts.add(host(host.strip(), sentinel ? 26379 : 6379));
    }
    deadlineNanos = deadline(options.getOrDefault(Option.DEADLINE, "50ms"));
  }

  private void readOptions(String query) {
    for (String pair : query.split("&", -1)) {
      int equals = pair.indexOf('=');
      if (equals > 0 && equals < pair.length() - 1) {
        options.put(named(pair.substring(0, equals)), decoded(pair.substring(equals + 1)));
      } else if (!pair.isEmpty()) {
        throw invalid("write each option as name=value");
      }
    }
  }

  private static Option named(String typed) {
    String name = Names.canonical(typed);
    for (Option option : Option.values()) {
      if (name.equals(Names.canonical(option.name()))) {
        return option;
      }
    }
    if (name.equals(Names.canonical("sentinelMasterId"))) {
      return Option.MASTER;
    }
    throw invalid(
        "it has an unknown option; there are master, prefix, deadline, sentinelUser,"
            + " sentinelPassword, trustStore, trustStorePassword, keyStore and keyStorePassword");
  }

  private static HostAndPort host(String text, int defaultPort) {
    Matcher host = Pattern.compile("(\\[[\\p{XDigit}:.]+]|[\\w.-]+)(?::(\\d{1,5}))?").matcher(text);
    if (host.matches()) {
      int port = host.group(2) == null ? defaultPort : Integer.parseInt(host.group(2));
      if (port > 0 && port <= 65_535) {
        return new HostAndPort(host.group(1), port);
      }
    }
    throw invalid("write each server as host or host:port, with a port from 1 to 65535");
  }

  private static long deadline(String text) {
    try {
      long nanos = Durations.parse(text).toNanos();
      if (nanos >= 1_000_000 && nanos <= 60_000_000_000L) {
        return nanos;
      }
    } catch (IllegalArgumentException e) {
      // Its message quotes the text; the one below says enough.
    }
    throw invalid("deadline must be a duration from 1ms to 1m");
  }

  private static String decoded(String text) {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw invalid("write a % in a password or an option as %25");
    }
  }

  private static IllegalArgumentException invalid(String fix) {
    return new IllegalArgumentException("the redis option is not a usable URL: " + fix);
  }

  @Nullable String option(Option option) {
    return options.get(option);
  }

  /** The start of every key. The version is that of the keys' names and contents. */
  String keyPrefix() {
    return options.getOrDefault(Option.PREFIX, "fusebox") + ":v1:";
  }

  /** A message without the passwords, which a server may have quoted. */
  String withoutSecrets(String message) {
    String safe = message;
    for (String secret : new String[] {password, option(Option.SENTINEL_PASSWORD)}) {
      safe = secret == null ? safe : safe.replace(secret, "***");
    }
    return safe;
  }

  /** Where Redis is, with no credentials. */
  @Override
  public String toString() {
    String master = option(Option.MASTER);
    StringJoiner text =
        new StringJoiner(
            ",",
            (tls ? "rediss" : "redis") + (master == null ? "://" : "-sentinel://"),
            (database == 0 ? "" : "/" + database) + (master == null ? "" : "?master=" + master));
    hosts.forEach(host -> text.add(host.toString()));
    return text.toString();
  }
}
