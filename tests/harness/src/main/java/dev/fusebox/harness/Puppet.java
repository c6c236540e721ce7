package dev.fusebox.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Lets a test call the methods of a forked JVM, with {@link App#call}. It uses only the JDK. */
public final class Puppet {
  private Puppet() {}

  /**
   * Answers calls, on this thread, until the input ends. A call names a static method of the class
   * that takes strings. The answer is its result as text, or {@code threw} and the exception.
   */
  public static void serve(Class<?> type) throws IOException, ReflectiveOperationException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      String[] words = line.split("\t", -1);
      Object[] args = Arrays.copyOfRange(words, 2, words.length);
      Class<?>[] types = new Class<?>[args.length];
      Arrays.fill(types, String.class);
      Method method = type.getDeclaredMethod(words[1], types);
      method.setAccessible(true);
      String answer;
      try {
        answer = String.valueOf(method.invoke(null, args));
      } catch (InvocationTargetException e) {
        answer = "threw " + e.getCause();
      }
      System.out.println("answer " + words[0] + ": " + answer.replace('\n', ' '));
    }
  }
}
