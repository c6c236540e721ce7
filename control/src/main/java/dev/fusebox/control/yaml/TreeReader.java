package dev.fusebox.control.yaml;

import dev.fusebox.control.text.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/**
 * Builds the tree from the parser's events, so that depth and size are refused as they are met. An
 * alias counts as a full copy of its anchor, which keeps every later walk of the tree bounded.
 */
final class TreeReader {
  private static final int MAX_DEPTH = 32;
  private static final int MAX_NODES = 200_000;
  private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

  private final Iterator<Event> events;
  private final boolean numberLines;
  private final Map<String, YamlNode> anchors = new HashMap<>();
  private int nodes;
  private long characters;

  private TreeReader(String text, boolean numberLines) {
    // With a smaller buffer, the scanner copies a long scalar once for each refill.
    LoadSettings settings = LoadSettings.builder().setBufferSize(text.length() + 2).build();
    this.events = new Parse(settings).parseString(text).iterator();
    this.numberLines = numberLines;
  }

  static YamlNode read(String text, Place root) {
    boolean numberLines = root.line() > 0;
    try {
      return new TreeReader(text, numberLines).document(root);
    } catch (MarkedYamlEngineException e) {
      int line = numberLines ? e.getProblemMark().map(Mark::getLine).orElse(0) + 1 : 0;
      throw new Place(root.source(), line, root.path())
          .error("not valid YAML: " + e.getProblem() + advice(e, text));
    } catch (YamlEngineException | NumberFormatException e) {
      throw new Place(root.source(), 0, root.path()).error("not valid YAML: " + e.getMessage());
    }
  }

  private static String advice(MarkedYamlEngineException e, String text) {
    if (String.valueOf(e.getContext()).contains("alias")) {
      return "; quote text that starts with *";
    }
    return text.indexOf('\u00a0') >= 0 ? "; the text has no-break spaces, so retype them" : "";
  }

  private YamlNode document(Place root) {
    events.next();
    if (events.next().getEventId() == Event.ID.StreamEnd) {
      return YamlNode.scalar(root, null);
    }
    YamlNode document = node(events.next(), root, 0);
    events.next();
    Event after = events.next();
    if (after.getEventId() != Event.ID.StreamEnd
        && !(node(events.next(), root, 0).isNull() && endsAfterThisDocument())) {
      throw new Place(root.source(), line(after), "").error("only one YAML document is allowed");
    }
    return document;
  }

  private boolean endsAfterThisDocument() {
    events.next();
    return events.next().getEventId() == Event.ID.StreamEnd;
  }

  private YamlNode node(Event event, Place place, int depth) {
    if (event instanceof AliasEvent alias) {
      YamlNode anchored = anchors.get(alias.getAlias().getValue());
      if (anchored == null) {
        throw place.error(unknownAlias(alias));
      }
      count(anchored, place, depth);
      return anchored;
    }
    count(place, depth, event instanceof ScalarEvent scalar ? scalar.getValue() : "");
    YamlNode node;
    if (event instanceof ScalarEvent scalar) {
      boolean isNull = scalar.isPlain() && NULLS.contains(scalar.getValue());
      node = YamlNode.scalar(place, isNull ? null : scalar.getValue());
    } else {
      node = event.getEventId() == Event.ID.MappingStart ? map(place, depth) : list(place, depth);
    }
    ((NodeEvent) event).getAnchor().ifPresent(anchor -> anchors.put(anchor.getValue(), node));
    return node;
  }

  private YamlNode list(Place place, int depth) {
    List<YamlNode> items = new ArrayList<>();
    for (Event e = events.next(); e.getEventId() != Event.ID.SequenceEnd; e = events.next()) {
      items.add(node(e, place.item(items.size(), line(e)), depth + 1));
    }
    return YamlNode.list(place, items);
  }

  private YamlNode map(Place place, int depth) {
    Map<String, YamlNode> entries = new LinkedHashMap<>();
    List<YamlNode> merged = new ArrayList<>();
    for (Event e = events.next(); e.getEventId() != Event.ID.MappingEnd; e = events.next()) {
      if (!(e instanceof ScalarEvent key)) {
        throw new Place(place.source(), line(e), place.path())
            .error(e instanceof AliasEvent alias ? unknownAlias(alias) : "a key must be text");
      }
      Place at = place.key(key.getValue(), line(e));
      characters += key.getValue().length();
      YamlNode value = node(events.next(), at, depth + 1);
      if (key.isPlain() && key.getValue().equals("<<")) {
        merged.addAll(value.oneOrMany());
      } else if (entries.putIfAbsent(key.getValue(), value) != null) {
        throw at.error("this key is given twice");
      }
    }
    for (YamlNode defaults : merged) {
      defaults.entries().forEach(entries::putIfAbsent);
    }
    return YamlNode.map(place, entries);
  }

  private void count(YamlNode copied, Place place, int depth) {
    count(place, depth, copied.isScalar() ? copied.text() : "");
    if (copied.isMap()) {
      for (Map.Entry<String, YamlNode> entry : copied.entries().entrySet()) {
        characters += entry.getKey().length();
        count(entry.getValue(), place, depth + 1);
      }
    } else if (copied.isList()) {
      copied.items().forEach(item -> count(item, place, depth + 1));
    }
  }

  private void count(Place place, int depth, String text) {
    characters += text.length();
    if (depth > MAX_DEPTH) {
      throw new Place(place.source(), place.line(), "").error("nested more than 32 levels deep");
    }
    if (++nodes > MAX_NODES || characters > 8L * YamlNode.MAX_SIZE) {
      throw place.error("too large: over 200,000 values or 8 MiB, with aliases expanded");
    }
  }

  private int line(Event event) {
    return numberLines ? event.getStartMark().map(Mark::getLine).orElse(0) + 1 : 0;
  }

  private static String unknownAlias(AliasEvent alias) {
    return Names.quote("*" + alias.getAlias().getValue())
        + " reads as a YAML alias, which cannot be used here; quote text that starts with *";
  }
}
