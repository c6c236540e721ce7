package dev.fusebox.control.text;

import dev.fusebox.control.TargetKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A pattern over target names, in which {@code *} stands for any run of characters.
 *
 * <ul>
 *   <li>{@code com.acme.Orders#find} matches every overload, and {@code #find(long)} only that one.
 *       Packages, type arguments and spaces inside the parentheses are ignored.
 *   <li>{@code com.acme.Orders.find} is the same. The class may be a {@linkplain ShortNames short
 *       name}, which has to be resolved before it matches anything but itself.
 *   <li>A class alone, such as {@code com.acme.Orders}, matches all its methods.
 *   <li>{@code http:points.internal:8080/points/*} matches client targets. The letter case of the
 *       kind and the host does not matter, and {@code http://} may stand for {@code http:}.
 *   <li>{@code route:GET /owners/*} matches routes, and {@code route:/owners/*} those of any
 *       method.
 * </ul>
 */
public final class TargetPattern {
  private static final int MAX_LENGTH = 1_000;

  private final String text;
  private final Glob name;
  private final Glob owner;
  private final @Nullable Glob parameters;

  private final boolean inAnyPackage;

  private TargetPattern(String name, @Nullable String parameters) {
    this(name, parameters, false);
  }

  private TargetPattern(String name, @Nullable String parameters, boolean inAnyPackage) {
    this.inAnyPackage = inAnyPackage;
    this.text = parameters == null ? name : name + "(" + parameters + ")";
    this.name = new Glob(name);
    this.owner = new Glob(ownerPattern(name));
    this.parameters = parameters == null ? null : new Glob(parameters);
  }

  /** Reads a pattern of at most 1,000 characters. */
  public static TargetPattern parse(String text) {
    String typed = text.strip();
    if (typed.isEmpty()) {
      throw new IllegalArgumentException(
          "the target is empty; write it like com.acme.Orders#find or http:host:8080/path/*");
    }
    if (typed.length() > MAX_LENGTH) {
      throw invalid(text, "it is longer than 1,000 characters");
    }
    for (int i = 0; i < typed.length(); i++) {
      if (Character.isISOControl(typed.charAt(i))) {
        throw invalid(text, "it holds a control character");
      }
    }
    return typed.indexOf(':') >= 0
        ? clients(typed)
        : methods(withHash(Names.withoutSpaces(typed)), false);
  }

  /** Whether the pattern covers a target's name, or a method's name with its parameters. */
  public boolean matches(String target) {
    if (target.indexOf(':') >= 0) {
      return parameters == null && name.matches(target);
    }
    if (!inAnyPackage) {
      return matchesMethod(target);
    }
    String type = classOf(target);
    return fitsClass(type) && matchesMethod(classOf(text) + target.substring(type.length()));
  }

  private boolean matchesMethod(String target) {
    int open = target.indexOf('(');
    String method = open < 0 ? target : target.substring(0, open);
    if (parameters != null) {
      return open >= 0
          && name.matches(method)
          && parameters.matches(simpleTypes(target.substring(open + 1).replace(")", "")));
    }
    int hash = method.indexOf('#');
    return name.matches(method) || (hash >= 0 && name.matches(method.substring(0, hash)));
  }

  /**
   * Whether the pattern covers a method by its signature or by an alias, such as the interface's
   * method that it implements, or a dependency by its name or an address. Only a pattern that
   * {@linkplain #namesOneClass names one class} matches a method's alias, so that {@code *Client}
   * does not reach all that implements some client.
   */
  public boolean matches(String signature, List<String> aliases) {
    if (matches(signature)) {
      return true;
    }
    for (String alias : namesOneClass() || !namesMethods() ? aliases : List.<String>of()) {
      if (matches(alias)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the pattern is about methods, and has no star in the name of their class. */
  public boolean namesOneClass() {
    int star = text.indexOf('*');
    int hash = text.indexOf('#');
    return namesMethods() && (star < 0 || (hash >= 0 && hash < star));
  }

  /** False if no method of the class can match: a cheap test before its methods are known. */
  public boolean mayMatchClass(String binaryName) {
    return namesMethods() && (inAnyPackage ? fitsClass(binaryName) : owner.matches(binaryName));
  }

  /** The HTTP method that a pattern for routes spells out, if it does. */
  public @Nullable String httpMethod() {
    int space = text.indexOf(' ');
    String word =
        TargetKind.of(text) == TargetKind.ROUTE && space > 0
            ? text.substring(TargetKind.ROUTE.prefix().length(), space)
            : "*";
    return word.contains("*") ? null : word;
  }

  public boolean hasWildcard() {
    return text.indexOf('*') >= 0;
  }

  /** Whether it names one class without its package, or a nested class with a dot. */
  public boolean hasShortName() {
    String type = classOf(text);
    if (!namesMethods() || type.indexOf('*') >= 0) {
      return false;
    }
    for (int start = 0, dot = 0; dot >= 0; start = dot + 1) {
      dot = type.indexOf('.', start);
      if (startsUpperCase(type, start) && (start == 0 || dot >= 0)) {
        return true;
      }
    }
    return false;
  }

  /** The class as it was written. */
  public String className() {
    return classOf(text);
  }

  /** Whether the class that it names could be short for this one. */
  public boolean fitsClass(String binaryName) {
    return ("." + binaryName.replace('$', '.')).endsWith("." + className().replace('$', '.'));
  }

  /** The same methods of another class. */
  TargetPattern inClass(String binaryName) {
    return methods(binaryName + text.substring(className().length()), false);
  }

  /** A short name as a pattern that matches in every class that it fits. */
  public TargetPattern inAnyPackage() {
    return methods(text, true);
  }

  static String classOf(String method) {
    int hash = method.indexOf('#');
    return hash < 0 ? method : method.substring(0, hash);
  }

  /** Whether the pattern can match methods, and not only client targets. */
  public boolean namesMethods() {
    return text.indexOf(':') < 0;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TargetPattern pattern
        && text.equals(pattern.text)
        && inAnyPackage == pattern.inAnyPackage;
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  /** The pattern, tidied. */
  @Override
  public String toString() {
    return text;
  }

  private static TargetPattern clients(String typed) {
    int colon = typed.indexOf(':');
    String kind = Names.squeezed(typed.substring(0, colon));
    if (kind.indexOf('*') >= 0) {
      return new TargetPattern(typed, null);
    }
    TargetKind known = TargetKind.of((kind.equals("https") ? "http" : kind) + ":");
    if (known == TargetKind.METHOD) {
      throw invalid(
          typed,
          "a method is written Class#method, and any other target starts with its kind; "
              + Names.hint(kind, prefixedKinds()));
    }
    String rest = typed.substring(colon + 1).strip();
    while (rest.startsWith("//")) {
      rest = rest.substring(2).strip();
    }
    if (rest.isEmpty()) {
      throw invalid(typed, "write " + known.prefix() + "* for all of that kind");
    }
    if (known == TargetKind.ROUTE) {
      rest = tidyRoute(rest);
    } else if (known.has(TargetKind.Trait.HOST)) {
      rest = withLowerCaseHost(rest);
    }
    return new TargetPattern(known.prefix() + rest, null);
  }

  private static List<String> prefixedKinds() {
    List<String> kinds = new ArrayList<>();
    for (TargetKind kind : TargetKind.values()) {
      if (kind != TargetKind.METHOD) {
        kinds.add(kind.prefix().replace(":", ""));
      }
    }
    return kinds;
  }

  private static String withLowerCaseHost(String name) {
    int hostEnd = 0;
    while (hostEnd < name.length() && "/*".indexOf(name.charAt(hostEnd)) < 0) {
      hostEnd++;
    }
    return name.substring(0, hostEnd).toLowerCase(Locale.ROOT) + name.substring(hostEnd);
  }

  /** Puts the HTTP method in capitals, and a star in the place of a missing one. */
  private static String tidyRoute(String route) {
    if (route.startsWith("/")) {
      return "* " + route;
    }
    int space = route.indexOf(' ');
    String path = space < 0 ? "" : route.substring(space).strip();
    return path.startsWith("/") || path.startsWith("*")
        ? route.substring(0, space).toUpperCase(Locale.ROOT) + " " + path
        : route;
  }

  /** Turns {@code Orders.find} into {@code Orders#find}, going by Java's use of capitals. */
  private static String withHash(String typed) {
    int end = typed.indexOf('(') < 0 ? typed.length() : typed.indexOf('(');
    int dot = typed.lastIndexOf('.', end);
    boolean isMethod =
        typed.indexOf('#') < 0
            && dot > 0
            && dot + 1 < end
            && typed.lastIndexOf('*', end) < dot
            && !startsUpperCase(typed, dot + 1)
            && startsUpperCase(typed, typed.lastIndexOf('.', dot - 1) + 1);
    return isMethod ? typed.substring(0, dot) + "#" + typed.substring(dot + 1) : typed;
  }

  private static boolean startsUpperCase(String text, int at) {
    return at < text.length() && Character.isUpperCase(text.charAt(at));
  }

  private static TargetPattern methods(String typed, boolean inAnyPackage) {
    int open = typed.indexOf('(');
    String method = open < 0 ? typed : typed.substring(0, open);
    int hash = method.indexOf('#');
    boolean parenthesesFit =
        open < 0
            ? typed.indexOf(')') < 0
            : hash > 0
                && typed.lastIndexOf('(') == open
                && typed.indexOf(')') == typed.length() - 1;
    if (!parenthesesFit
        || hash == 0
        || hash == method.length() - 1
        || hash != typed.lastIndexOf('#')) {
      throw invalid(typed, "write it like com.acme.Orders#find or com.acme.Orders#find(long)");
    }
    return new TargetPattern(
        method,
        open < 0 ? null : simpleTypes(typed.substring(open + 1, typed.length() - 1)),
        inAnyPackage);
  }

  /** Without a '#', whatever follows the last dot and a star could be part of a method's name. */
  private static String ownerPattern(String name) {
    int hash = name.indexOf('#');
    if (hash >= 0) {
      return name.substring(0, hash);
    }
    int star = name.indexOf('*', name.lastIndexOf('.') + 1);
    return star < 0 ? name : name.substring(0, star + 1);
  }

  /** Turns {@code java.util.List<String>, int...} into {@code List,int[]}. */
  private static String simpleTypes(String parameters) {
    String types = Names.withoutSpaces(parameters).replace("...", "[]");
    StringBuilder simple = new StringBuilder();
    int typeStart = 0;
    int depth = 0;
    for (int i = 0; i < types.length(); i++) {
      char c = types.charAt(i);
      if (c == '<' || c == '>') {
        depth += c == '<' ? 1 : -1;
      } else if (depth == 0 && (c == '.' || c == '$')) {
        simple.setLength(typeStart);
      } else if (depth == 0) {
        simple.append(c);
        typeStart = c == ',' ? simple.length() : typeStart;
      }
    }
    return simple.toString();
  }

  private static IllegalArgumentException invalid(String text, String why) {
    return new IllegalArgumentException(Names.quote(text) + " is not a target: " + why);
  }
}
