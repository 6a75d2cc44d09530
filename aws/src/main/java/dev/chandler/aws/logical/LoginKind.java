package dev.chandler.aws.logical;

import dev.chandler.api.CloudSpec;
import dev.chandler.api.DatabaseLoginSpec;
import dev.chandler.api.PasswordSpec;
import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.SpecRules;
import dev.chandler.aws.database.DatabaseBinding;
import dev.chandler.aws.database.DatabaseKind;
import dev.chandler.aws.database.ServerAccess;
import dev.chandler.aws.sql.Grantee;
import dev.chandler.core.Binding;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Outputs;
import dev.chandler.core.PasswordRules;
import dev.chandler.core.PodKeys;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.Exercisable;
import dev.chandler.core.kind.GrantsAccess;
import dev.chandler.core.kind.HasPassword;
import dev.chandler.core.kind.HasPodKeys;
import dev.chandler.manifests.Movable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What LogicalDatabase and DatabaseUser have in common: a rotated login, and a Database's keys. */
interface LoginKind<S extends DatabaseLoginSpec>
    extends Movable<S>, HasPassword<S>, HasPodKeys<S>, GrantsAccess<S>, Exercisable<S> {

  PasswordRules.Form PASSWORD =
      new PasswordRules.Form("[ -~]{8,128}", "8 to 128 printable ASCII characters");

  static PasswordRules rules(
      DatabaseLoginSpec spec, @Nullable String suppliedIn, boolean isAdopted) {
    return new PasswordRules(
        PASSWORD,
        suppliedIn,
        null,
        "db.password",
        spec.rotationPeriod(),
        PasswordSpec.duration(spec.rotationGrace()),
        isAdopted);
  }

  static SpecRules rules(DatabaseLoginSpec spec) {
    return new SpecRules(spec).refuseAll(DatabaseKind.KEYS.problems(spec));
  }

  /** The outputs that every kind has. */
  static Outputs placed(String name, boolean adopted, String region, CloudAccount account) {
    return new Outputs(
        Map.of(
            "name",
            name,
            "region",
            region,
            "accountId",
            account.accountId(),
            Outputs.ADOPTED,
            adopted));
  }

  static Function<Outputs, Optional<Binding>> binding(
      CloudSpec spec, ServerAccess access, Grantee grantee, BlueprintContext context) {
    var server = access.server();
    return outputs ->
        Optional.of(
            new DatabaseBinding(
                    spec,
                    context.address(),
                    server,
                    server.login(
                        grantee.database(),
                        PasswordLoginStep.username(access, grantee, outputs),
                        context.password().value()))
                .binding());
  }

  @Override
  default boolean isEssential(Reference reference) {
    return true;
  }

  @Override
  default PodKeys podKeys() {
    return new PodKeys(DatabaseBinding.URLS, List.of());
  }

  /** Nothing in a server has an ARN. */
  @Override
  default List<String> resourceIds(LedgerEntry entry, String stage) {
    return List.of();
  }

  /** The server that a spec's logins are in. Empty if the object may not use it. */
  Optional<ServerAccess> serverOf(S spec, BlueprintContext context);

  /** A derived name depends on the address alone, so only a move can have left another. */
  @Override
  default Map<String, String> findExisting(
      S spec, Ledger ledger, Map<Reference, Outputs> references) {
    var context = BlueprintContext.of(ledger, 0, references);
    // A spec that does not fit its server is refused before that is called.
    var _ = blueprint(spec, context);
    return serverOf(spec, context)
        .map(it -> new OwnLogins(it, ledger.lineage()).findName())
        .orElse(Map.of());
  }
}
