package dev.fusebox.tests.release;

import dev.fusebox.harness.Build;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.commonmark.ext.heading.anchor.IdGenerator;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/** One Markdown file of the manual. */
record Page(Path file, Node document) {
  /** A piece of a page. It prints as its place, so that a failing test names the line. */
  record Excerpt(String place, String text) {
    @Override
    public String toString() {
      return place;
    }
  }

  private static final Parser PARSER =
      Parser.builder().includeSourceSpans(IncludeSourceSpans.BLOCKS_AND_INLINES).build();

  /** Reads a page, by its path from the root of the checkout. */
  static Page read(Path path) {
    Path file = Build.root().resolve(path);
    try {
      return new Page(file, PARSER.parse(Files.readString(file)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The pages at the root, under {@code docs}, and beside each sample. */
  static Stream<Page> all() {
    return Stream.of("", "docs", "samples/shop", "samples/spring-shop")
        .flatMap(folder -> Stream.of(Build.root().resolve(folder).toFile().listFiles()).sorted())
        .filter(file -> file.getName().endsWith(".md"))
        .map(file -> read(file.toPath()));
  }

  /** The fenced examples in one language. */
  Stream<Excerpt> blocks(String language) {
    return find(document, FencedCodeBlock.class)
        .filter(block -> block.getInfo().equals(language))
        .map(block -> excerpt(block, block.getLiteral()));
  }

  /** The code between backticks in sentences and tables. */
  Stream<Excerpt> inlineCode() {
    return find(document, Code.class).map(code -> excerpt(code, code.getLiteral()));
  }

  /** Where its links and images lead. */
  Stream<Excerpt> links() {
    return Stream.concat(
        find(document, Link.class).map(link -> excerpt(link, link.getDestination())),
        find(document, Image.class).map(image -> excerpt(image, image.getDestination())));
  }

  /** What may follow the {@code #} in a link to it. */
  List<String> anchors() {
    IdGenerator ids = IdGenerator.builder().build();
    return find(document, Heading.class).map(Page::words).map(ids::generateId).toList();
  }

  @Override
  public String toString() {
    return Build.root().relativize(file).toString();
  }

  private Excerpt excerpt(Node node, String text) {
    return new Excerpt(this + ":" + (node.getSourceSpans().get(0).getLineIndex() + 1), text);
  }

  private static String words(Heading heading) {
    StringBuilder words = new StringBuilder();
    for (Node node : find(heading, Node.class).toList()) {
      if (node instanceof Text text) {
        words.append(text.getLiteral());
      } else if (node instanceof Code code) {
        words.append(code.getLiteral());
      }
    }
    return words.toString();
  }

  private static <T extends Node> Stream<T> find(Node parent, Class<T> type) {
    List<T> found = new ArrayList<>();
    for (Node child = parent.getFirstChild(); child != null; child = child.getNext()) {
      if (type.isInstance(child)) {
        found.add(type.cast(child));
      }
      find(child, type).forEach(found::add);
    }
    return found.stream();
  }
}
