package dev.chandler.e2e.rig;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.parallel.ResourceLock;

/**
 * Gives a test a {@link Team}: a namespace of its own in a sandbox that it shares. A class that
 * holds the lock {@link #DISRUPTIVE} gets a second sandbox, whose parts it may kill.
 */
public final class Fixtures implements ParameterResolver {
  public static final String DISRUPTIVE = "the sandbox whose parts may be killed";

  private static final AtomicInteger TEAMS = new AtomicInteger();

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Team.class;
  }

  @Override
  public Team resolveParameter(ParameterContext parameter, ExtensionContext context) {
    var disruptive = context.getRequiredTestClass().isAnnotationPresent(ResourceLock.class);
    var rig =
        context
            .getRoot()
            .getStore(ExtensionContext.Namespace.GLOBAL)
            .getOrComputeIfAbsent("rig " + disruptive, _ -> new Rig().up(), Rig.class);
    if (disruptive) {
      rig.up();
    }
    return new Team(rig, "t%03d".formatted(TEAMS.incrementAndGet()));
  }
}
