package dev.chandler.e2e.rig;

import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.api.parallel.ResourceLock;

/**
 * Gives a test a {@link Team}: a namespace of its own in a sandbox that it shares. A class that
 * holds the lock {@link #DISRUPTIVE} gets a second sandbox, whose parts it may kill.
 */
public final class Fixtures implements ParameterResolver, BeforeAllCallback {
  public static final String DISRUPTIVE = "the sandbox whose parts may be killed";

  private static final AtomicInteger TEAMS = new AtomicInteger();

  private static final Set<String> SHARED = ConcurrentHashMap.newKeySet();

  /** The sandbox of this name, which the first test to ask for it starts with these flags. */
  public static Rig shared(ExtensionContext context, String name, String... flags) {
    SHARED.add(name);
    return store(context).getOrComputeIfAbsent(name, _ -> new Rig().up(flags), Rig.class);
  }

  /** Even an idle sandbox takes a tenth of a core, so none runs beside an isolated class. */
  @Override
  public void beforeAll(ExtensionContext context) throws IOException {
    if (context.getRequiredTestClass().isAnnotationPresent(Isolated.class)) {
      for (var name : SHARED) {
        if (store(context).remove(name) instanceof Rig rig) {
          rig.close();
        }
      }
    }
  }

  private static ExtensionContext.Store store(ExtensionContext context) {
    return context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL);
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Team.class;
  }

  @Override
  public Team resolveParameter(ParameterContext parameter, ExtensionContext context) {
    var disruptive = context.getRequiredTestClass().isAnnotationPresent(ResourceLock.class);
    var rig = shared(context, disruptive ? DISRUPTIVE : "the ordinary sandbox");
    if (disruptive) {
      rig.reset();
    }
    return new Team(rig, "t%03d".formatted(TEAMS.incrementAndGet()));
  }
}
