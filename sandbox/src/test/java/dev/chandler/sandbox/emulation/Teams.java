package dev.chandler.sandbox.emulation;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Gives each test a {@link Team} in one shared {@link Emulator}. */
public final class Teams implements ParameterResolver {
  private static final AtomicInteger COUNT = new AtomicInteger();

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Team.class;
  }

  @Override
  public Team resolveParameter(ParameterContext parameter, ExtensionContext context) {
    var emulator =
        context
            .getRoot()
            .getStore(ExtensionContext.Namespace.GLOBAL)
            .getOrComputeIfAbsent(Emulator.class, _ -> Emulator.io(Emulator::new), Emulator.class);
    return new Team(emulator, "t%03d".formatted(COUNT.incrementAndGet()));
  }
}
