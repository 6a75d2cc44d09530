package dev.chandler.reconciler.cluster;

import dev.chandler.api.SecretOptions;
import dev.chandler.manifests.ObjectKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the pods that started before the last change to an object's Secrets. */
public interface Consumers {
  /**
   * What a rotation waits for: the workloads of the outdated pods, and outdated pods that have no
   * workload. Those that have opted out of rolling are left out.
   */
  List<ObjectKey> behind(ObjectKey object, @Nullable SecretOptions options);

  /**
   * Every pod that has one of these Secrets of an object, or another namespace's copy of them,
   * however new it is.
   */
  List<ObjectKey> podsUsing(ObjectKey object, List<String> secrets);

  /** Every outdated pod, even one that has opted out of rolling. */
  List<ObjectKey> podsBehind(ObjectKey object, @Nullable SecretOptions options);
}
