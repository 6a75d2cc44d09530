package dev.chandler.reconciler;

import dev.chandler.api.Api;
import dev.chandler.api.CloudSpec;
import dev.chandler.core.Failure;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Password;
import dev.chandler.core.PasswordRules;
import dev.chandler.core.Reason;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.ObjectLookup;
import dev.chandler.reconciler.cluster.Secrets;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Secrets from which an object's password can come. Messages never quote their values. */
record PasswordSources(ObjectKey object, CloudSpec spec, PasswordRules rules, ObjectLookup lookup) {
  /** A password, and the user name that came with it, if any. */
  record Given(String password, @Nullable String username) {
    boolean isSameAs(Password other) {
      return password.equals(other.value()) && Objects.equals(username, other.username());
    }

    @Override
    public String toString() {
      return "Given";
    }
  }

  /**
   * The password in the Secret that {@code spec.passwordSecret} names, if the spec names one.
   *
   * @throws Failure if that Secret is missing, or the service would refuse its content
   */
  Optional<Given> supplied() {
    var name = rules.suppliedIn();
    if (name == null) {
      return Optional.empty();
    }
    var content =
        lookup
            .secret(object.namespace(), name)
            .map(Secrets::content)
            .orElseThrow(
                () ->
                    Failure.waitingForDependency(
                        "Waiting for Secret "
                            + name
                            + ", which does not exist in namespace "
                            + object.namespace()));
    var password = content.get("password");
    if (password == null
        || (rules.withUsername() && !content.keySet().equals(Set.of("username", "password")))) {
      throw invalid(
          "Secret "
              + name
              + " must have "
              + (rules.withUsername()
                  ? "exactly the keys username and password"
                  : "the key password")
              + ", and has "
              + content.keySet());
    }
    check("password", password, rules.form());
    var form = rules.username();
    if (form == null) {
      return Optional.of(new Given(password, null));
    }
    var username = content.getOrDefault("username", "");
    check("username", username, form);
    return Optional.of(new Given(password, username));
  }

  /**
   * The object's first password, taken from a Secret. Empty if a password should be generated.
   *
   * @throws Failure if an adoption needs the existing password, and no Secret has it
   */
  Optional<Given> first(boolean served) {
    var given = supplied().or(() -> inUse().map(it -> new Given(it, null)));
    if (given.isEmpty() && adopts() && !served && rules.publishedAs() != null) {
      throw Failure.permanent(
          Reason.CannotAdopt,
          "A password cannot be read back, and no Secret has this one",
          "Name the Secret that has the key "
              + rules.publishedAs()
              + " in spec.secret.name, or set spec.passwordSecret.");
    }
    return given;
  }

  /**
   * Checks the password's source for a plan. A missing Secret gives only a note, since it may be
   * applied with the same manifests, or be made by another operator.
   */
  static <S> Optional<String> preview(
      KindType<S, ?> kind, ObjectKey object, S spec, LedgerEntry entry, ObjectLookup lookup) {
    return spec instanceof CloudSpec cloud
        ? kind.passwordRules(spec)
            .flatMap(it -> new PasswordSources(object, cloud, it, lookup).preview(entry.served()))
        : Optional.empty();
  }

  private Optional<String> preview(boolean served) {
    try {
      var _ = served ? supplied() : first(false);
      return Optional.empty();
    } catch (Failure failure) {
      if (failure.reason() != Reason.WaitingForDependency) {
        throw failure;
      }
      return Optional.of(
          "spec.passwordSecret: Secret "
              + rules.suppliedIn()
              + " does not exist, so it was not checked. The object would wait for it.");
    }
  }

  private void check(String key, String value, PasswordRules.Form form) {
    if (!form.accepts(value)) {
      throw invalid(
          "the "
              + key
              + " in Secret "
              + rules.suppliedIn()
              + " must be "
              + form.description()
              + (value.endsWith("\n") ? ", and ends with a line break" : ""));
    }
  }

  /**
   * The password that apps use now. It is an adopted resource's password, or Chandler's own if the
   * Ledger has been lost.
   */
  Optional<String> inUse() {
    var key = rules.publishedAs();
    var copy = spec.secret() == null || !adopts() ? null : spec.secret().name();
    return Stream.concat(
            Stream.of(Api.filesSecret(object.kind(), object.name())), Stream.ofNullable(copy))
        .filter(_ -> key != null)
        .flatMap(name -> lookup.secret(object.namespace(), name).stream())
        .filter(secret -> adopts() || Secrets.isMadeFor(secret, object))
        .map(secret -> Secrets.content(secret).getOrDefault(key, ""))
        .filter(value -> !value.isEmpty())
        .findFirst();
  }

  private boolean adopts() {
    return spec.adopts() && rules.isAdopted();
  }

  private static Failure invalid(String why) {
    return Failure.invalid("spec.passwordSecret", why, "Fix the Secret.");
  }
}
