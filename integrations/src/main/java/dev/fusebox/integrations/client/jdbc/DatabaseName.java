package dev.fusebox.integrations.client.jdbc;

import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns a JDBC URL into a target's name. It picks out a host, a port and a database and drops the
 * rest, since drivers take passwords in many places.
 */
final class DatabaseName {
  private static final Map<String, String> USUAL_PORTS =
      Map.of(
          "postgresql", "5432",
          "mysql", "3306",
          "mariadb", "3306",
          "sqlserver", "1433",
          "oracle", "1521",
          "db2", "50000");

  private static final Pattern DRIVER = Pattern.compile("(?i)^jdbc:([\\w+-]+):");
  private static final String HOST_AND_PORT = "(\\[[\\p{XDigit}:.]+]|[\\w.-]*)(?::(\\d+))?";
  private static final String IPV6 = "\\[?\\p{XDigit}*:\\p{XDigit}*:[\\p{XDigit}:.]*]?";
  private static final String NAME = "([\\p{L}\\p{N}_.$-]+)";

  /** {@code //user:password@}. A colon that digits and a separator follow is a port's instead. */
  private static final Pattern LOGIN = Pattern.compile("//[^/:;?=\\[]*(?::(?!\\d+[/;?,]).*)?@");

  /** MySQL's URLs may put hosts in a list, {@code [a:1,b:2]}, or write {@code (address=a:1)}. */
  private static final String BEFORE_HOST =
      "(?:\\[(?!\\p{XDigit}*:\\p{XDigit}*:))?(?:\\(address=)?";

  /** {@code //host:port,other:port/database}, with the properties cut off. */
  private static final Pattern NETWORK =
      Pattern.compile("//" + BEFORE_HOST + HOST_AND_PORT + "[^/]*(?:/(?:[^:=]*/)?" + NAME + ")?");

  /** What follows Oracle's last {@code @}: {@code host:port:sid} or {@code //host:port/service}. */
  private static final Pattern ORACLE =
      Pattern.compile("^(?:\\w*:?//)?" + HOST_AND_PORT + "(?:[:/]" + NAME + ")?");

  private static final Pattern LAST_NAME =
      Pattern.compile("^(?:[^=@]*[:/\\\\])?" + NAME + "[:/]*$");
  private static final Pattern HOST_KEY = key("host|serverName", IPV6 + "|" + NAME);
  private static final Pattern PORT_KEY = key("port|portNumber", NAME);
  private static final Pattern DATABASE_KEY =
      key("databaseName|database|dbname|service_name|sid", NAME);

  private DatabaseName() {}

  private static Pattern key(String names, String value) {
    return Pattern.compile("(?i)[;(,]\\s*(?:" + names + ")\\s*=\\s*(" + value + ")");
  }

  static String of(String url) {
    Matcher prefix = DRIVER.matcher(url);
    if (!prefix.find()) {
      return "jdbc:unknown";
    }
    String driver = prefix.group(1).toLowerCase(Locale.ROOT);
    boolean oracle = driver.equals("oracle");
    String rest = url.substring(prefix.end());
    rest = oracle ? rest : LOGIN.matcher(rest).replaceFirst("//");
    String place = oracle ? afterLogin(rest) : rest.split("[?;]", 2)[0];
    Matcher address = (oracle ? ORACLE : NETWORK).matcher(place);
    if (!address.find()) {
      return "jdbc:" + driver + part("/", find(LAST_NAME, place, ""));
    }
    String keys = oracle ? place : rest;
    boolean unnamed = address.group(1).isEmpty() || place.startsWith("=", address.end(1));
    String host = find(HOST_KEY, keys, unnamed ? "localhost" : address.group(1));
    String port =
        address.group(2) == null ? USUAL_PORTS.getOrDefault(driver, "") : address.group(2);
    String database = address.group(3) == null ? find(DATABASE_KEY, keys, "") : address.group(3);
    return "jdbc:"
        + (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host)
            .toLowerCase(Locale.ROOT)
        + part(":", find(PORT_KEY, keys, port))
        + part("/", database);
  }

  /** Whether the URL names no server. */
  static boolean isEmbedded(String url) {
    Matcher prefix = DRIVER.matcher(url);
    if (!prefix.find()) {
      return true;
    }
    return !USUAL_PORTS.containsKey(prefix.group(1).toLowerCase(Locale.ROOT))
        && !NETWORK.matcher(url.split("[?;]", 2)[0]).find();
  }

  private static String afterLogin(String rest) {
    String withoutProperties = rest.replaceAll("\"[^\"]*\"", "").split("\\?", 2)[0];
    int at = withoutProperties.lastIndexOf('@');
    return at < 0 ? "" : withoutProperties.substring(at + 1);
  }

  private static String find(Pattern pattern, String text, String otherwise) {
    Matcher found = pattern.matcher(text);
    return found.find() ? found.group(1) : otherwise;
  }

  private static String part(String separator, String text) {
    return text.isEmpty() ? "" : separator + text;
  }
}
