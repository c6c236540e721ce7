package dev.fusebox.core;

/**
 * A daemon thread of the agent. It inherits no thread-locals and no context class loader from the
 * application thread that happened to start it.
 */
public final class AgentThread extends Thread {
  public AgentThread(String job, Runnable work) {
    super(null, work, "fusebox-" + job, 0, false);
    setDaemon(true);
    setContextClassLoader(AgentThread.class.getClassLoader());
  }
}
