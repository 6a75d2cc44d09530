package dev.chandler.reconciler;

import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.SecretOptions;
import dev.chandler.api.Status;
import dev.chandler.core.Ledger;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.MoveIntent;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.Consumers;
import dev.chandler.reconciler.cluster.ObjectLookup;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Counts the pods that use an object by a former name among its consumers, so that a rotation
 * retires no password that they have. Those of other namespaces never get the new password, and do
 * not count.
 */
record FormerConsumers(KindType<?, ?> kind, Ledger ledger, ObjectLookup lookup, Consumers consumers)
    implements Consumers {

  @Override
  public List<ObjectKey> behind(ObjectKey object, @Nullable SecretOptions options) {
    return withFormer(object, options, consumers::behind);
  }

  @Override
  public List<ObjectKey> podsBehind(ObjectKey object, @Nullable SecretOptions options) {
    return withFormer(object, options, consumers::podsBehind);
  }

  @Override
  public List<ObjectKey> podsUsing(ObjectKey object, List<String> secrets) {
    return consumers.podsUsing(object, secrets);
  }

  private List<ObjectKey> withFormer(
      ObjectKey object,
      @Nullable SecretOptions options,
      BiFunction<ObjectKey, @Nullable SecretOptions, List<ObjectKey>> find) {
    var all = new LinkedHashSet<>(find.apply(object, options));
    for (var address : ledger.lineage().former()) {
      var former =
          address.namespace().equals(object.namespace()) && !address.equals(ledger.address())
              ? lookup.object(kind, address.namespace(), address.name()).orElse(null)
              : null;
      if (former != null
          && new MoveIntent(former).mayHaveLeft()
          && former.status().is(Status.AVAILABLE)) {
        all.addAll(
            hasThePassword(former)
                ? find.apply(ObjectKey.of(former), ((CloudSpec) former.getSpec()).secret())
                : List.of(ObjectKey.of(former)));
      }
    }
    return List.copyOf(all);
  }

  /** Until the former name's Secret has changed, none of its pods looks outdated. */
  private boolean hasThePassword(ChandlerObject<?> former) {
    var password = ledger.entry().password();
    var published = former.status().password();
    return password == null || published == null || published.version() >= password.version();
  }
}
