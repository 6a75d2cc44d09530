package dev.chandler.kinds;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Joiner;
import dev.chandler.api.Account;
import dev.chandler.api.AccountSpec;
import dev.chandler.api.Api;
import dev.chandler.api.Bucket;
import dev.chandler.api.BucketSpec;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.Identity;
import dev.chandler.api.IdentitySpec;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Kind;
import dev.chandler.core.Reason;
import dev.chandler.kinds.account.AccountKind;
import dev.chandler.kinds.bucket.BucketKind;
import dev.chandler.kinds.identity.IdentityKind;
import java.util.List;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Joins a kind's Kubernetes types to its logic. */
public record KindType<S, R extends ChandlerObject<S>>(
    String plural, Class<R> objectType, Class<S> specType, Kind<S> logic) {
  /** Every kind. The operator, its RBAC, the webhook and the CLI all work from this list. */
  public static final List<KindType<?, ?>> ALL =
      List.of(
          new KindType<>("accounts", Account.class, AccountSpec.class, new AccountKind()),
          new KindType<>("buckets", Bucket.class, BucketSpec.class, new BucketKind()),
          new KindType<>("identities", Identity.class, IdentitySpec.class, new IdentityKind()));

  /** Finds a kind by its name in any case. */
  public static Optional<KindType<?, ?>> named(String name) {
    return ALL.stream().filter(each -> each.name().equalsIgnoreCase(name)).findFirst();
  }

  public String name() {
    return objectType.getSimpleName();
  }

  /** Whether its objects live in a namespace and an AWS account, and can be bound to pods. */
  public boolean isCloud() {
    return CloudSpec.class.isAssignableFrom(specType);
  }

  /**
   * Checks a spec by the kind's own rules.
   *
   * @throws Failure listing its problems
   */
  public void checkSpec(S spec) {
    var problems = logic.problems(spec);
    if (!problems.isEmpty()) {
      throw Failure.permanent(Reason.InvalidSpec, Joiner.on("; ").join(problems), "Mend the spec.");
    }
  }

  /** The CRD's schema for a whole object. */
  public ObjectNode schema() {
    return Json.convert(
            new Load(LoadSettings.builder().build()).loadFromString(crd()), JsonNode.class)
        .withObject("/spec/versions/0/schema/openAPIV3Schema");
  }

  /** The generated CRD, as YAML. */
  public String crd() {
    return Api.crd(plural);
  }
}
