package dev.chandler.cli.log;

import dev.chandler.operator.install.Deployments;
import dev.chandler.sdk.admission.DecisionLine;
import dev.chandler.sdk.deploy.Replicas;
import dev.chandler.sdk.text.LogStream;
import java.util.List;

/** Chooses the log's form from the environment. Call it before anything logs. */
public final class Logging {
  private static final String SIMPLE = "org.slf4j.simpleLogger.";

  /** How the names of Chandler's own loggers start. */
  static final List<String> OWN = List.of("dev.chandler", DecisionLine.LOGGER);

  private Logging() {}

  /** A command reports for itself. */
  public static void silence() {
    System.setProperty(SIMPLE + "defaultLogLevel", "off");
  }

  /** For a process that serves. */
  public static void start() {
    LogStream.install();
    OWN.forEach(it -> System.setProperty(SIMPLE + "log." + it, level()));
    if ("json".equals(System.getenv(Deployments.LOG_FORMAT))) {
      System.setProperty("slf4j.provider", JsonLog.class.getName());
      System.setProperty("slf4j.internal.verbosity", "warn");
    }
  }

  /** Of Chandler's own lines. Libraries never go below info, where some would print credentials. */
  static String level() {
    return System.getenv().getOrDefault(Replicas.LOG_LEVEL, "info");
  }
}
