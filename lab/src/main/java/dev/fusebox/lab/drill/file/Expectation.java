package dev.fusebox.lab.drill.file;

import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.control.yaml.YamlNode;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Checks on the answers to one request or to all, or on the agents' counts for a target.
 *
 * @param request null for all requests
 * @param target a pattern; null if it is about answers
 * @param checks by their keys in the file
 */
record Expectation(@Nullable String request, @Nullable String target, Map<String, Check> checks) {

  /** Where an expectation stands, which limits what it may say. */
  enum Use {
    EXPECT,
    UNTIL,
    ABORT;

    /** Reads a bound. An abort condition must say which side of a value it means. */
    Bound bound(String text, Bound.Bare bare, Bound.Unit... units) {
      return Bound.parse(text, this == ABORT ? Bound.Bare.REFUSED : bare, units);
    }
  }

  /**
   * Reads one block.
   *
   * @param requests the names of the requests that are being sent
   */
  static Expectation read(
      YamlNode node, Use use, Collection<String> requests, Environment environment) {
    Map<String, Check> checks = new LinkedHashMap<>();
    Optional<YamlNode> target = node.get("target");
    if (target.isPresent()) {
      new TargetChecks(use, environment).read(node, checks);
    } else {
      new AnswerChecks(use, environment).read(node, checks);
      if (requests.isEmpty()) {
        throw node.error(
            "no request is sent here, so there are no answers to judge; name a target, or give requests and a rate");
      }
    }
    if (checks.isEmpty()) {
      throw node.error("expects nothing; add a line such as 'p99: under 200ms'");
    }
    return new Expectation(
        node.get("request")
            .map(name -> RequestReader.known(name, name.text(), requests))
            .orElse(null),
        target.map(name -> environment.read(name, TargetPattern::parse).toString()).orElse(null),
        checks);
  }

  /** What it is about, for a report. */
  String subject() {
    return target != null ? target : request != null ? request : "all requests";
  }
}
