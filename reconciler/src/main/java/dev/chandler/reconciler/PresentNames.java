package dev.chandler.reconciler;

import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.ledger.Ledgers;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The names that moved resources have now, for one referrer. Each is looked up once. */
final class PresentNames {
  private final Environment environment;
  private final ClusterReader reader;
  private final SeenObjects seen;
  private final ProvenOutputs proven;
  private final Map<ObjectKey, ObjectKey> present = new ConcurrentHashMap<>();

  PresentNames(
      Environment environment, ClusterReader reader, SeenObjects seen, ProvenOutputs proven) {
    this.environment = environment;
    this.reader = reader;
    this.seen = seen;
    this.proven = proven;
  }

  boolean isMovable(String kind) {
    return environment.kinds().named(kind).filter(KindType::isMovable).isPresent();
  }

  ObjectKey of(ObjectKey key) {
    if (!isMovable(key.kind())) {
      return key;
    }
    return present.computeIfAbsent(
        key,
        _ ->
            successors(key.kind())
                .of(key, seen.find(key))
                .filter(it -> !proven.belongsToAnEarlierNamespace(key, seen.entry(it.getKey())))
                .map(it -> Ledgers.keyOf(it.getValue()))
                .orElse(key));
  }

  boolean isMoving(ObjectKey from, String cloudAccount, ObjectKey to) {
    return successors(from.kind()).leads(environment.ledgers().address(from, cloudAccount), to);
  }

  private Successors successors(String kind) {
    return new Successors(
        environment.kinds().get(kind), reader, environment.ledgers(), seen::entry);
  }
}
