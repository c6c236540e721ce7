package dev.fusebox.control;

import dev.fusebox.control.text.Flags;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The field that asks for a kind of fault. A fault with none of them is a {@link FaultKind.Delay}.
 *
 * @param parser reads the field's text, and gives null for a flag that is off
 */
record FaultChoice(FaultField field, Function<String, @Nullable FaultKind> parser) {
  static final List<FaultChoice> ALL =
      List.of(
          new FaultChoice(
              new FaultField(
                  "capacity",
                  FaultField.Type.INTEGER,
                  "N",
                  "With a delay: serve only so many calls at once, and queue the rest."),
              FaultKind.Capacity::parse),
          flag("hang", "Hold each call until the fault ends.", new FaultKind.Hang()),
          new FaultChoice(
              new FaultField(
                  "error",
                  FaultField.Type.FLAG_OR_TEXT,
                  "CLASS",
                  "Throw this exception, or else the target's natural error."),
              FaultKind.Throw::parse),
          new FaultChoice(
              new FaultField(
                  "status", FaultField.Type.CODE, "CODE", "Answer an HTTP or gRPC status."),
              FaultKind.Status::parse),
          new FaultChoice(
              new FaultField(
                  "return",
                  FaultField.Type.LITERAL,
                  "VALUE",
                  "Return null, empty or a literal, without running the method."),
              FaultKind.Return::parse),
          flag("reset", "Reset the connection.", new FaultKind.Reset()),
          flag("truncate", "Break an HTTP reply's body off halfway.", new FaultKind.Truncate()),
          new FaultChoice(
              new FaultField(
                  "drip",
                  FaultField.Type.DURATION,
                  "DURATION",
                  "Start an HTTP reply at once, and make its body take this long."),
              FaultKind.Drip::parse),
          flag("twice", "Give a Kafka consumer the record again.", new FaultKind.Twice()),
          flag("down", "Act as if the dependency were stopped.", new FaultKind.Down()));

  private static FaultChoice flag(String key, String description, FaultKind kind) {
    return new FaultChoice(
        new FaultField(key, FaultField.Type.FLAG, "", description),
        text -> Flags.parse(text) ? kind : null);
  }
}
