package dev.fusebox.agent.weave.annotation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * One annotation as it was written. Its attributes are text, so that they pass through the same
 * checks as those of a config file.
 *
 * @param type the internal name of the annotation's type
 * @param attributes those that were given; an array's elements have commas between them
 * @param nested the annotations among its attributes, as in the container of a repeated one
 */
public record AnnotationUse(
    String type, Map<String, String> attributes, List<AnnotationUse> nested) {

  /** Adds an annotation to a list, and returns the visitor that fills it in. */
  public static AnnotationVisitor read(String descriptor, List<AnnotationUse> into) {
    AnnotationUse use =
        new AnnotationUse(
            Type.getType(descriptor).getInternalName(), new HashMap<>(), new ArrayList<>());
    into.add(use);
    return use.reader("", false);
  }

  public String simpleName() {
    return type.substring(Math.max(type.lastIndexOf('/'), type.lastIndexOf('$')) + 1);
  }

  /** A visitor that puts the values that have no name of their own under the given attribute. */
  AnnotationVisitor reader(String unnamed, boolean isArray) {
    return new AnnotationVisitor(Opcodes.ASM9) {
      @Override
      public void visit(@Nullable String given, Object value) {
        String attribute = given == null ? unnamed : given;
        String text = value instanceof Type named ? named.getClassName() : value.toString();
        if (isArray) {
          attributes.put(attribute, attributes.get(attribute) + "," + text);
        } else if (attribute.equals("value") || !(text.isEmpty() || value.equals(Type.VOID_TYPE))) {
          // An empty text and void.class are how an annotation spells "unset".
          attributes.put(attribute, text);
        }
      }

      @Override
      public void visitEnum(@Nullable String attribute, String descriptor, String value) {
        visit(attribute, value);
      }

      @Override
      public AnnotationVisitor visitArray(@Nullable String given) {
        String attribute = given == null ? unnamed : given;
        attributes.put(attribute, "");
        return reader(attribute, true);
      }

      @Override
      public AnnotationVisitor visitAnnotation(@Nullable String attribute, String descriptor) {
        return read(descriptor, nested);
      }
    };
  }
}
