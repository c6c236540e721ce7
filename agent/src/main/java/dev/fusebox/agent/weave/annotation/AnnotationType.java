package dev.fusebox.agent.weave.annotation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** The declaration of an annotation: the annotations on it, and the values that it passes them. */
final class AnnotationType extends ClassVisitor {
  private static final String ALIAS_FOR = "Lorg/springframework/core/annotation/AliasFor;";

  private final List<AnnotationUse> carried = new ArrayList<>();
  private final AnnotationUse defaults = new AnnotationUse("", new HashMap<>(), new ArrayList<>());

  /** Spring's {@code @AliasFor}, by the attribute that it is on. */
  private final Map<String, AnnotationUse> aliases = new LinkedHashMap<>();

  /** Reads a class file. Without one, the annotation carries nothing. */
  AnnotationType(@Nullable ClassReader classFile) {
    super(Opcodes.ASM9);
    if (classFile != null) {
      classFile.accept(this, ClassReader.SKIP_CODE);
    }
  }

  List<AnnotationUse> carried() {
    return carried;
  }

  /** The attributes that one use of this annotation sets in others, by their types. */
  Map<String, Map<String, String>> overrides(AnnotationUse use) {
    Map<String, Map<String, String>> overrides = new HashMap<>();
    for (Map.Entry<String, AnnotationUse> alias : aliases.entrySet()) {
      String type = alias.getValue().attributes().get("annotation");
      String given = use.attributes().get(alias.getKey());
      String value = given != null ? given : defaults.attributes().get(alias.getKey());
      if (type != null && value != null) {
        Map<String, String> into =
            overrides.computeIfAbsent(type.replace('.', '/'), unused -> new HashMap<>());
        // Several attributes may stand for one, and then the one that was given counts.
        into.merge(
            target(alias.getKey(), alias.getValue()),
            value,
            (old, next) -> given != null ? next : old);
      }
    }
    return overrides;
  }

  private static String target(String attribute, AnnotationUse alias) {
    String named = alias.attributes().getOrDefault("value", "");
    return alias.attributes().getOrDefault("attribute", named.isEmpty() ? attribute : named);
  }

  @Override
  public AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
    return AnnotationUse.read(descriptor, carried);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String attribute, String descriptor, String signature, String[] exceptions) {
    return new MethodVisitor(Opcodes.ASM9) {
      @Override
      public AnnotationVisitor visitAnnotationDefault() {
        return defaults.reader(attribute, false);
      }

      @Override
      public @Nullable AnnotationVisitor visitAnnotation(String type, boolean visible) {
        if (!type.equals(ALIAS_FOR)) {
          return null;
        }
        AnnotationUse alias = new AnnotationUse(type, new HashMap<>(), new ArrayList<>());
        aliases.put(attribute, alias);
        return alias.reader("", false);
      }
    };
  }
}
