package dev.chandler.aws;

import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Password;
import dev.chandler.core.Progress;
import dev.chandler.core.ProofStep;
import dev.chandler.core.Reason;
import dev.chandler.core.StepContext;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Logs in to a cache or a database with the content of its Secret. The operator may have no route
 * to the server; the step then notes that the login was not checked.
 *
 * @param server the server's name in messages, such as "Cache shop-carts"
 * @param password null if the object has no password of its own
 * @param isSuperseded whether the cloud says that Chandler has since set a later password
 */
public record LoginStep(
    String server,
    Supplier<Map<String, String>> secret,
    @Nullable Password password,
    Function<Map<String, String>, Answer> logIn,
    BooleanSupplier isSuperseded)
    implements ProofStep {
  private static final String ACCEPTED = "accepted";

  /** How an attempt ended. Its text never holds the password. */
  public sealed interface Answer {}

  /** The server accepted the login. */
  public record Accepted() implements Answer {}

  /** The server refused the password. */
  public record WrongPassword() implements Answer {}

  /** The server has no password, and so refuses a login that gives one. */
  public record NoPassword() implements Answer {}

  /** The server answered, but something in the Secret other than the password does not work. */
  public record Unusable(String why, String fix) implements Answer {}

  /**
   * The attempt showed nothing about the login, for example because the server could not be
   * reached.
   */
  public record NoAnswer(String why) implements Answer {}

  @Override
  public String fingerprint() {
    return Json.digest(List.of(secret.get(), password != null && password.alone()));
  }

  @Override
  public boolean provesBinding() {
    return true;
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    return switch (logIn.apply(secret.get())) {
      case Accepted _ -> {
        context.store(ACCEPTED, passwordDigest());
        yield new Progress.Done(Outputs.NONE);
      }
      case WrongPassword _ ->
          mayBeOnItsWay(context)
              ? context.backoff().waitUntilDeadline(server + " does not take its new password yet")
              : refusal(server + " refuses the password in this object's Secret");
      // A server that is getting its first password may stay open until the overlap ends.
      case NoPassword _ ->
          outputs.is(Outputs.OVERLAP)
              ? new Progress.Done(
                  Outputs.note("login", "The login was not checked: it needs no password yet"))
              : refusal(server + " has no password, and refuses the one in this object's Secret");
      case Unusable it ->
          new Progress.Stalled(Reason.CloudRefused, server + " " + it.why(), it.fix());
      case NoAnswer it ->
          isSuperseded.getAsBoolean()
              ? superseded(server)
              : new Progress.Done(
                  Outputs.note("login", "The login was not checked: the operator " + it.why()));
    };
  }

  /**
   * Stalls an object whose password is older than the one that Chandler last set on the server, as
   * happens when its Ledger is restored from a backup.
   */
  public static Progress.Stalled superseded(String server) {
    return refusal(
        server + " has a later password than this object's state, which must be from a backup");
  }

  public static Progress.Stalled refusal(String cause) {
    return new Progress.Stalled(
        Reason.LoginRefused,
        cause,
        "Set that password on the server again, or give the object another: edit the Secret in spec.passwordSecret, or run chandler rotate.");
  }

  /**
   * Whether the server may not have received a new password yet. A replica gets its password from
   * its source, so the time of the change is unknown.
   */
  private boolean mayBeOnItsWay(StepContext context) {
    return !context.stored(ACCEPTED).equals(Optional.of(passwordDigest()))
        && (password == null
            || (!password.found()
                && context.backoff().isRecent(Instant.ofEpochSecond(password.since()))));
  }

  private String passwordDigest() {
    return Json.digest(secret.get().getOrDefault("password", ""));
  }
}
