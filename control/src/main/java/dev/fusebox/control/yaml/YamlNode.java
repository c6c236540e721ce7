package dev.fusebox.control.yaml;

import dev.fusebox.control.text.Durations;
import dev.fusebox.control.text.Flags;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.Numbers;
import dev.fusebox.control.text.Rate;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/**
 * A map, list, scalar or null from a YAML file, which knows where it was written.
 *
 * <p>Scalars stay text until asked for as something else, so {@code no} and {@code 010} are never
 * guessed at. Keys are looked up by {@link Names#canonical}. Every failure is an {@link
 * IllegalArgumentException} that reads "file:line: path: cause". A file is at most 1 MiB, 32 levels
 * deep and 200,000 values.
 *
 * <pre>{@code
 * YamlNode load = root.require("load").allowOnly("rate", "for");
 * Rate rate = load.require("rate").asRate();
 * Duration length = load.get("for").map(YamlNode::asDuration).orElse(DEFAULT);
 * }</pre>
 */
public final class YamlNode {
  static final int MAX_SIZE = 1 << 20;

  private final Place place;
  private final @Nullable String text;
  private final @Nullable List<YamlNode> items;
  private final @Nullable Map<String, YamlNode> entries;

  private YamlNode(
      Place place,
      @Nullable String text,
      @Nullable List<YamlNode> items,
      @Nullable Map<String, YamlNode> entries) {
    this.place = place;
    this.text = text;
    this.items = items;
    this.entries = entries;
  }

  static YamlNode scalar(Place place, @Nullable String text) {
    return new YamlNode(place, text, null, null);
  }

  static YamlNode list(Place place, List<YamlNode> items) {
    return new YamlNode(place, null, List.copyOf(items), null);
  }

  static YamlNode map(Place place, Map<String, YamlNode> entries) {
    return new YamlNode(place, null, null, Collections.unmodifiableMap(entries));
  }

  /** Reads a file. One that cannot be read is an {@link IllegalArgumentException} too. */
  public static YamlNode read(Path file) {
    Place whole = new Place(file.toString(), 0, "");
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_SIZE + 1);
      if (bytes.length > MAX_SIZE) {
        throw whole.error("larger than 1 MiB");
      }
      StringWriter text = new StringWriter();
      new YamlUnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
      return parse(text.toString(), file.toString());
    } catch (NoSuchFileException e) {
      throw whole.error("no such file");
    } catch (AccessDeniedException e) {
      throw whole.error("permission to read it was denied");
    } catch (CharacterCodingException e) {
      throw whole.error("not UTF-8 text; save it as UTF-8");
    } catch (IOException e) {
      throw whole.error("cannot be read: " + e.getMessage());
    }
  }

  /** Reads text, which errors will call {@code sourceName}. Empty text is a null node. */
  public static YamlNode parse(String text, String sourceName) {
    if (text.length() > MAX_SIZE) {
      throw new Place(sourceName, 0, "").error("larger than 1 MiB");
    }
    return TreeReader.read(text, new Place(sourceName, 1, ""));
  }

  public boolean isMap() {
    return entries != null;
  }

  public boolean isList() {
    return items != null;
  }

  public boolean isScalar() {
    return text != null;
  }

  public boolean isNull() {
    return !isMap() && !isList() && !isScalar();
  }

  /** The name of the file or flag that this node came from. */
  public String source() {
    return place.source();
  }

  /** The line of this node, or of its key, counted from 1. */
  public int line() {
    return place.line();
  }

  /** The keys that lead here, such as {@code phases[0].load.rate}. */
  public String path() {
    return place.path();
  }

  /** A map's entries in order, with the keys as typed. A null node has none. */
  public Map<String, YamlNode> entries() {
    if (entries == null && !isNull()) {
      throw expected("keys with values");
    }
    return entries == null ? Map.of() : entries;
  }

  /** A list's items. A null node has none. */
  public List<YamlNode> items() {
    if (items == null && !isNull()) {
      throw expected("a list");
    }
    return items == null ? List.of() : items;
  }

  /** A list's items, or this node alone where one may be written without a list. */
  public List<YamlNode> oneOrMany() {
    return isList() || isNull() ? items() : List.of(this);
  }

  /** A scalar's text. */
  public String text() {
    if (text == null) {
      throw expected("a value");
    }
    return text;
  }

  /** The node under a key. A key with nothing after it is present, as a null node. */
  public Optional<YamlNode> get(String key) {
    String wanted = Names.canonical(key);
    YamlNode found = null;
    for (Map.Entry<String, YamlNode> entry : entries().entrySet()) {
      if (Names.canonical(entry.getKey()).equals(wanted)) {
        if (found != null) {
          throw entry.getValue().error("this key is given twice");
        }
        found = entry.getValue();
      }
    }
    return Optional.ofNullable(found);
  }

  /** The node under a key that must be there. */
  public YamlNode require(String key) {
    return get(key).orElseThrow(() -> error("'" + key + "' is missing"));
  }

  /** Refuses repeated keys, and unknown ones with the nearest right name. Returns this node. */
  public YamlNode allowOnly(String... keys) {
    return allowOnly(Arrays.asList(keys));
  }

  /** Refuses repeated keys, and unknown ones with the nearest right name. Returns this node. */
  public YamlNode allowOnly(Collection<String> keys) {
    Set<String> known = new HashSet<>();
    for (String key : keys) {
      known.add(Names.canonical(key));
    }
    Set<String> seen = new HashSet<>();
    for (Map.Entry<String, YamlNode> entry : entries().entrySet()) {
      String key = Names.canonical(entry.getKey());
      if (!known.contains(key)) {
        throw entry.getValue().error("unknown key; " + Names.hint(entry.getKey(), keys));
      }
      if (!seen.add(key)) {
        throw entry.getValue().error("this key is given twice");
      }
    }
    return this;
  }

  /**
   * Refuses a {@code version} later than {@code latest}. Call it before {@link #allowOnly}, since a
   * later format may have keys that this release does not know. Returns this node.
   */
  public YamlNode checkVersion(int latest) {
    Optional<YamlNode> version = get("version");
    if (version.isPresent() && version.get().asLong(1, Long.MAX_VALUE) > latest) {
      throw version
          .get()
          .error("this release reads version " + latest + " at most; use a newer Fusebox");
    }
    return this;
  }

  /** The scalar as {@code parser} reads it, with this place put before the parser's complaint. */
  public <T> T as(Function<String, T> parser) {
    String value = text();
    try {
      return parser.apply(value);
    } catch (IllegalArgumentException e) {
      throw error(String.valueOf(e.getMessage()));
    }
  }

  public Duration asDuration() {
    return as(Durations::parse);
  }

  public Rate asRate() {
    return as(Rate::parse);
  }

  public BigDecimal asNumber() {
    return as(Numbers::parse);
  }

  /** A whole number from {@code min} to {@code max}. */
  public long asLong(long min, long max) {
    BigDecimal number = asNumber();
    if (number.stripTrailingZeros().scale() > 0
        || number.compareTo(BigDecimal.valueOf(min)) < 0
        || number.compareTo(BigDecimal.valueOf(max)) > 0) {
      throw expected("a whole number from " + min + (max == Long.MAX_VALUE ? " up" : " to " + max));
    }
    return number.longValue();
  }

  /** A whole number from {@code min} to {@code max}. */
  public int asInt(int min, int max) {
    return (int) asLong(min, max);
  }

  /** Reads true, yes and on, or false, no and off. */
  public boolean asBoolean() {
    return as(Flags::parse);
  }

  /** The constant whose name this is, by {@link Names#canonical}. */
  public <E extends Enum<E>> E asEnum(Class<E> type) {
    return as(name -> Names.constant(name, type));
  }

  /**
   * This tree with the values of {@code changes} laid over it. Maps merge; all else is replaced.
   */
  public YamlNode overlaidWith(YamlNode changes) {
    if (!isMap() || !changes.isMap()) {
      return changes;
    }
    Map<String, YamlNode> merged = new LinkedHashMap<>(entries());
    Map<String, String> spellings = new LinkedHashMap<>();
    merged.keySet().forEach(key -> spellings.put(Names.canonical(key), key));
    for (Map.Entry<String, YamlNode> change : changes.entries().entrySet()) {
      String spelling = spellings.remove(Names.canonical(change.getKey()));
      merged.merge(
          spelling == null ? change.getKey() : spelling, change.getValue(), YamlNode::overlaidWith);
    }
    return map(place, merged);
  }

  /** The tree that an assignment such as {@code fleet.zones=3} stands for. The value is YAML. */
  public static YamlNode assignment(String assignment, String sourceName) {
    int equals = assignment.indexOf('=');
    String path = assignment.substring(0, Math.max(0, equals)).strip();
    if (path.isEmpty()) {
      throw new Place(sourceName, 0, "").error(Names.quote(assignment) + " is not KEY=VALUE");
    }
    String value = assignment.substring(equals + 1);
    return TreeReader.read(value, new Place(sourceName, 0, path)).under(path);
  }

  /** This node inside a map for each key of a path such as {@code fleet.zones}. */
  public YamlNode under(String dottedPath) {
    List<String> keys = List.of(dottedPath.split("\\.", -1));
    if (keys.contains("") || keys.size() > 8) {
      throw error("expected up to 8 keys with dots between them");
    }
    YamlNode node = this;
    for (int i = keys.size() - 1; i >= 0; i--) {
      Place parent = new Place(source(), line(), String.join(".", keys.subList(0, i)));
      node = map(parent, Map.of(keys.get(i), node));
    }
    return node;
  }

  /** An exception to throw, which reads "file:line: path: cause". */
  public IllegalArgumentException error(String cause) {
    return place.error(cause);
  }

  private IllegalArgumentException expected(String what) {
    String found =
        text != null ? Names.quote(text) : isMap() ? "keys" : isList() ? "a list" : "nothing";
    return error("expected " + what + ", but found " + found);
  }
}
