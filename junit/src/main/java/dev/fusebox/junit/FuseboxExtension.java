package dev.fusebox.junit;

import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.BeforeTestExecutionCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;

/** The extension behind {@link FuseboxTest} and {@link InjectFault}. */
public final class FuseboxExtension
    implements BeforeEachCallback,
        BeforeTestExecutionCallback,
        AfterTestExecutionCallback,
        AfterEachCallback,
        ParameterResolver {
  /** The JUnit resource lock that tests with faults hold. */
  public static final String LOCK = "dev.fusebox.agent";

  private static final Namespace NAMESPACE = Namespace.create(FuseboxExtension.class);

  @Override
  public void beforeEach(ExtensionContext test) {
    String name =
        test.getRequiredTestClass().getSimpleName() + "#" + test.getRequiredTestMethod().getName();
    test.getStore(NAMESPACE).put(Agent.class, new Agent(AgentFinder.find(test), name));
  }

  @Override
  public void beforeTestExecution(ExtensionContext test) {
    Agent agent = agentOf(test);
    AnnotatedFaults.of(test).forEach(agent::inject);
    agent.startCounting();
  }

  @Override
  public void afterTestExecution(ExtensionContext test) {
    Agent agent = agentOf(test);
    agent.endFaults();
    agent.requireFaultsMatched();
  }

  @Override
  public void afterEach(ExtensionContext test) {
    Agent agent = test.getStore(NAMESPACE).remove(Agent.class, Agent.class);
    if (agent != null) {
      agent.restore();
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Agent.class;
  }

  @Override
  public Agent resolveParameter(ParameterContext parameter, ExtensionContext context) {
    Agent agent = agentOf(context);
    agent.startCountingIfNotYet();
    return agent;
  }

  private static Agent agentOf(ExtensionContext test) {
    Agent agent = test.getStore(NAMESPACE).get(Agent.class, Agent.class);
    if (agent == null) {
      throw new ParameterResolutionException(
          "An Agent belongs to one test: take it in a test, @BeforeEach or @AfterEach method");
    }
    return agent;
  }
}
