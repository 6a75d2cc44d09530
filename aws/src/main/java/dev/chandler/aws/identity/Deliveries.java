package dev.chandler.aws.identity;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterators;
import dev.chandler.api.Delivery;
import dev.chandler.api.IdentitySpec;
import dev.chandler.aws.CloudAccount;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Outputs;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How pods receive the role's credentials, and how they did before. These values are among an
 * Identity's outputs.
 *
 * @param former an earlier delivery, which keeps working until the last pod that uses it is deleted
 * @param beforeFormer another earlier delivery, if the delivery changed again in that time
 */
record Deliveries(Delivery delivery, @Nullable Delivery former, @Nullable Delivery beforeFormer) {
  static final String KEY = "delivery";

  /** The deliveries of a role that trusts no service account. */
  static final Deliveries ONLY_SECRET = new Deliveries(Delivery.Secret, null, null);

  static Deliveries of(IdentitySpec spec, BlueprintContext context, CloudAccount account) {
    var last =
        context.proven().text(KEY).map(_ -> context.proven().as(Deliveries.class)).orElse(null);
    var wanted =
        requireNonNullElse(
            spec.delivery(), last == null ? first(context, account) : last.delivery());
    if (last == null
        || (last.delivery() == wanted && context.endedOverlap().equals(wanted.name()))) {
      return new Deliveries(wanted, null, null);
    }
    var formers =
        Stream.of(Delivery.values()).filter(it -> it != wanted && last.include(it)).iterator();
    return new Deliveries(
        wanted, Iterators.getNext(formers, null), Iterators.getNext(formers, null));
  }

  /**
   * The delivery of an Identity that has not been proven yet. A Ledger that has a saved name but no
   * saved delivery means Secret.
   */
  private static Delivery first(BlueprintContext context, CloudAccount account) {
    if (!context.saved().isEmpty()) {
      return Delivery.valueOf(context.saved().getOrDefault(KEY, Delivery.Secret.name()));
    }
    return account.deliveryForNew();
  }

  boolean include(Delivery one) {
    return delivery == one || former == one || beforeFormer == one;
  }

  Outputs outputs() {
    return Outputs.of(this)
        .plus(
            former == null
                ? Outputs.NONE
                : new Outputs(Map.of(Outputs.OVERLAP_OF, delivery.name())));
  }
}
