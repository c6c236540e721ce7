package dev.fusebox.core.guard.fallback;

import dev.fusebox.core.reflect.TypeNames;
import java.lang.reflect.Method;

/**
 * Sees through the proxies and collections that tie an entity to its session. What has been loaded
 * is plain data. What has not is never loaded here, since that would query the database.
 */
final class Hibernate {
  private static final TypeNames PROXIES = new TypeNames("org.hibernate.proxy.HibernateProxy");
  private static final TypeNames COLLECTIONS =
      new TypeNames("org.hibernate.collection.spi.PersistentCollection");

  private Hibernate() {}

  /** The entity behind a proxy, or else the object itself. */
  static Object unproxy(Object object) throws ReflectiveOperationException {
    if (!PROXIES.includes(object.getClass())) {
      return object;
    }
    Object initializer = call(object, "getHibernateLazyInitializer");
    if ((Boolean) call(initializer, "isUninitialized")) {
      throw new Uncopyable(
          "has a lazy " + call(initializer, "getEntityName") + " that is not loaded");
    }
    return call(initializer, "getImplementation");
  }

  /** Whether an object is one of Hibernate's collections, which must then be loaded. */
  static boolean isLoadedCollection(Object object) throws ReflectiveOperationException {
    if (!COLLECTIONS.includes(object.getClass())) {
      return false;
    } else if (!(Boolean) call(object, "wasInitialized")) {
      throw new Uncopyable("has a lazy " + call(object, "getRole") + " that is not loaded");
    }
    return true;
  }

  private static Object call(Object receiver, String name) throws ReflectiveOperationException {
    Method method = receiver.getClass().getMethod(name);
    method.setAccessible(true);
    return method.invoke(receiver);
  }
}
