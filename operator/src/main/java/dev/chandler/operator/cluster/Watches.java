package dev.chandler.operator.cluster;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.chandler.api.Account;
import dev.chandler.api.ChandlerObject;
import dev.chandler.core.Failure;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.MoveIntent;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.environment.Source;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.reconciler.cluster.ClusterReader;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.ReducedStateItemStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Watches everything that reconcilers depend on, and requeues an object when something that its
 * last reconcile read has changed.
 *
 * <p>Each read subscribes before it fetches the value, so a change right after the read is never
 * missed. For Secrets and ConfigMaps, only the names are kept in memory.
 */
public final class Watches implements AutoCloseable {
  private static final long PAGE_SIZE = 500;

  /** A page is in memory whole, and ConfigMaps of nearly 1 MiB, such as dashboards, are common. */
  private static final long CONFIG_MAP_PAGE_SIZE = 20;

  private static final String USES = "uses";

  private final KubernetesClient client;
  private final Map<String, SharedIndexInformer<? extends HasMetadata>> informers = new HashMap<>();
  private final List<SharedIndexInformer<?>> unawaited = new ArrayList<>();
  private final SetMultimap<ObjectKey, ObjectKey> readersOf = HashMultimap.create();
  private final Map<ObjectKey, Reader> readers = new HashMap<>();
  private final List<Consumer<ObjectKey>> listeners = new CopyOnWriteArrayList<>();

  public Watches(KubernetesClient client) {
    this.client = client;
    AllKinds.OFFLINE
        .all()
        .forEach(
            kind ->
                followLinks(
                    watch(kind.name(), client.resources(kind.objectType()).inAnyNamespace())));
    watch("Namespace", client.namespaces());
    watch("Secret", client.secrets().inAnyNamespace()).itemStore(namesOnly(Secret.class));
  }

  private <T extends HasMetadata> ReducedStateItemStore<T> namesOnly(Class<T> type) {
    return new ReducedStateItemStore<>(
        ReducedStateItemStore.NAME_KEY_STATE, type, client.getKubernetesSerialization());
  }

  /**
   * Reports the changes of all ConfigMaps. Call this before {@link #start}, which does not wait for
   * their list: they are never read from the cache, and the list reports each of them as changed.
   */
  public void followConfigMaps() {
    var informer =
        client.configMaps().inAnyNamespace().withLimit(CONFIG_MAP_PAGE_SIZE).runnableInformer(0);
    informer.itemStore(namesOnly(ConfigMap.class));
    informer.addEventHandler(new OnChange<>(object -> changed(ObjectKey.of(object))));
    informer.exceptionHandler((_, _) -> true);
    unawaited.add(informer);
  }

  /** Adds a watch on these objects of another kind. Call this before {@link #start}. */
  public void follow(String kind, Informable<? extends HasMetadata> objects) {
    var _ = watch(kind, objects);
  }

  private <T extends HasMetadata> SharedIndexInformer<T> watch(String kind, Informable<T> objects) {
    var informer = objects.withLimit(PAGE_SIZE).runnableInformer(0);
    informer.addEventHandler(new OnChange<>(object -> changed(ObjectKey.of(object))));
    // By default an informer that has started gives up on an error that it does not expect.
    informer.exceptionHandler((started, _) -> started);
    informers.put(kind, informer);
    return informer;
  }

  /** Indexes objects by what they use, and requeues those owners when a user's links change. */
  private <T extends ChandlerObject<?>> void followLinks(SharedIndexInformer<T> informer) {
    informer.addIndexers(Map.of(USES, it -> it.status().uses()));
    informer.addEventHandler(
        new ResourceEventHandler<T>() {
          @Override
          public void onAdd(T user) {
            user.status().uses().forEach(it -> changed(usersKey(it)));
            new MoveIntent(user).formerNames().forEach(Watches.this::changed);
          }

          @Override
          public void onUpdate(T before, T user) {
            if (!before.status().uses().equals(user.status().uses())
                || before.isMarkedForDeletion() != user.isMarkedForDeletion()
                || !before.status().formerNames().equals(user.status().formerNames())
                || !Objects.equals(
                    before.status().linksRevision(), user.status().linksRevision())) {
              onAdd(before);
              onAdd(user);
            }
          }

          @Override
          public void onDelete(T user, boolean finalStateUnknown) {
            onAdd(user);
          }
        });
  }

  /** The key that stands for the links of all that uses an object. */
  private static ObjectKey usersKey(String used) {
    return new ObjectKey(USES, "", used);
  }

  /** Starts the informers, and returns once they have finished their initial lists. */
  public void start() {
    informers.values().stream()
        .map(it -> it.start().toCompletableFuture())
        .toList()
        .forEach(CompletableFuture::join);
    unawaited.forEach(SharedIndexInformer::start);
  }

  /** Adds a listener that is called for every change. The listener must not block. */
  public void listen(Consumer<ObjectKey> listener) {
    listeners.add(listener);
  }

  public boolean exists(ObjectKey key) {
    return cached(key) != null;
  }

  public Optional<Namespace> namespace(String name) {
    return Optional.ofNullable((Namespace) cached(new ObjectKey("Namespace", "", name)));
  }

  public List<Namespace> namespaces() {
    return requireNonNull(informers.get("Namespace")).getStore().list().stream()
        .map(Namespace.class::cast)
        .toList();
  }

  /** The Accounts whose specs can be read. */
  public List<Account> accounts() {
    return requireNonNull(informers.get("Account")).getStore().list().stream()
        .map(Account.class::cast)
        .filter(Watches::hasSpec)
        .toList();
  }

  /** Starts a new set of subscriptions for an object, replacing its previous set. */
  public synchronized Reader readerFor(ObjectKey who, Runnable requeue) {
    forget(who);
    var reader = new Reader(who, requeue);
    readers.put(who, reader);
    return reader;
  }

  /** Requeues an object. */
  public void requeue(ObjectKey who) {
    Reader reader;
    synchronized (this) {
      reader = readers.get(who);
    }
    Optional.ofNullable(reader).ifPresent(it -> it.requeue.run());
  }

  public synchronized void forget(ObjectKey who) {
    var reader = readers.remove(who);
    if (reader != null) {
      reader.read.forEach(key -> readersOf.remove(key, who));
    }
  }

  public synchronized boolean isSubscribedTo(ObjectKey key) {
    return readersOf.containsKey(key);
  }

  /** Requeues every object that has subscribed to this key, and calls the listeners. */
  public void changed(ObjectKey key) {
    List<Reader> woken;
    synchronized (this) {
      woken = readersOf.get(key).stream().map(readers::get).toList();
    }
    woken.forEach(reader -> reader.requeue.run());
    listeners.forEach(listener -> listener.accept(key));
  }

  /**
   * An object has no spec if the spec does not fit its model class at all, for example because a
   * later release of Chandler stored it.
   */
  private static boolean hasSpec(ChandlerObject<?> object) {
    return object.getSpec() != null;
  }

  private @Nullable HasMetadata cached(ObjectKey key) {
    var name = key.namespace().isEmpty() ? key.name() : key.namespace() + "/" + key.name();
    return requireNonNull(informers.get(key.kind())).getStore().getByKey(name);
  }

  @Override
  public void close() {
    informers.values().forEach(SharedIndexInformer::close);
    unawaited.forEach(SharedIndexInformer::close);
  }

  /**
   * Reads the cluster for one object's reconcile, and subscribes that object to all that it reads.
   */
  public final class Reader implements ClusterReader {
    private final ObjectKey who;
    private final Runnable requeue;
    private final Set<ObjectKey> read = new HashSet<>();

    private Reader(ObjectKey who, Runnable requeue) {
      this.who = who;
      this.requeue = requeue;
    }

    @Override
    public Optional<ChandlerObject<?>> object(KindType<?, ?> kind, String namespace, String name) {
      var key = new ObjectKey(kind.name(), kind.isCloud() ? namespace : "", name);
      subscribe(key);
      ChandlerObject<?> object = kind.objectType().cast(cached(key));
      if (object != null && !hasSpec(object)) {
        // If an unreadable Preset counted as absent, the built-in preset would be used instead.
        throw Failure.waitingForDependency("Waiting for " + key + ", whose spec cannot be read");
      }
      return Optional.ofNullable(object);
    }

    @Override
    public Optional<Secret> secret(String namespace, String name) {
      subscribe(ObjectKey.secret(namespace, name));
      return new DirectLookup(client).secret(namespace, name);
    }

    @Override
    public Optional<ConfigMap> configMap(String namespace, String name) {
      subscribe(Source.configMap(name).in(namespace));
      return new DirectLookup(client).configMap(namespace, name);
    }

    @Override
    public List<ChandlerObject<?>> all(Predicate<ChandlerObject<?>> test) {
      var found = new ArrayList<ChandlerObject<?>>();
      for (var kind : AllKinds.OFFLINE.all()) {
        for (var each : requireNonNull(informers.get(kind.name())).getStore().list()) {
          var object = kind.objectType().cast(each);
          if (hasSpec(object) && test.test(object)) {
            object(kind, each.getMetadata().getNamespace(), each.getMetadata().getName())
                .ifPresent(found::add);
          }
        }
      }
      return found;
    }

    @Override
    public List<ChandlerObject<?>> usersOf(ObjectKey used) {
      subscribe(usersKey(used.toString()));
      return AllKinds.OFFLINE.stream()
          .<ChandlerObject<?>>flatMap(
              kind ->
                  requireNonNull(informers.get(kind.name()))
                      .getIndexer()
                      .byIndex(USES, used.toString())
                      .stream()
                      .map(kind.objectType()::cast))
          .toList();
    }

    @Override
    public List<ChandlerObject<?>> listWithoutSubscribing(KindType<?, ?> kind) {
      return requireNonNull(informers.get(kind.name())).getStore().list().stream()
          .<ChandlerObject<?>>map(kind.objectType()::cast)
          .filter(Watches::hasSpec)
          .toList();
    }

    @Override
    public Optional<HasMetadata> other(ObjectKey key) {
      subscribe(key);
      return Optional.ofNullable(cached(key));
    }

    @Override
    public Optional<Namespace> namespace(String name) {
      subscribe(new ObjectKey("Namespace", "", name));
      return Watches.this.namespace(name);
    }

    @Override
    public void subscribe(ObjectKey key) {
      synchronized (Watches.this) {
        // A reader that has been replaced or forgotten must not subscribe, because nothing would
        // ever remove the subscription.
        if (equals(readers.get(who))) {
          read.add(key);
          readersOf.put(key, who);
        }
      }
    }
  }
}
