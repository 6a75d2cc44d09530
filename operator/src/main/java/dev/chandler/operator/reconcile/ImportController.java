package dev.chandler.operator.reconcile;

import dev.chandler.api.ImportRequest;
import dev.chandler.aws.live.LiveReader;
import dev.chandler.core.Failure;
import dev.chandler.core.FairSemaphore;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.cluster.Controller;
import dev.chandler.operator.cluster.NamespaceOwnership;
import dev.chandler.reconciler.AdmittingAccount;
import dev.chandler.reconciler.Environment;
import dev.chandler.reconciler.cluster.ClusterReader;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.config.informer.InformerConfiguration;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers each ImportRequest once. */
public final class ImportController implements Controller.Logic<ImportRequest> {
  private static final Logger LOG = LoggerFactory.getLogger(ImportController.class);

  private final KubernetesClient client;
  private final Environment environment;
  private final LiveReader cloud;

  /**
   * Imports use none of the engine's workers, so they delay no plan. A namespace has one page read
   * at a time, and so never holds both permits.
   */
  private final FairSemaphore readers = new FairSemaphore(2, 1);

  public ImportController(KubernetesClient client, Environment environment, LiveReader cloud) {
    this.client = client;
    this.environment = environment;
    this.cloud = cloud;
  }

  @Override
  public InformerConfiguration<ImportRequest>.Builder watched() {
    return ShortLived.watched(ImportRequest.class);
  }

  @Override
  public NamespaceOwnership.Pace pace() {
    return NamespaceOwnership.Pace.SLOW;
  }

  /** The request and the Account are read only in its turn, since either may have gone by then. */
  @Override
  public Optional<Duration> reconcile(ImportRequest cached, ClusterReader reader) {
    return readers.run(
        cached.getMetadata().getNamespace(),
        () ->
            new ShortLived<>(client.resource(cached), environment.clock())
                .serve(it -> answer(it, reader)));
  }

  private ImportRequest.Answer answer(ImportRequest request, ClusterReader reader) {
    var namespace = request.getMetadata().getNamespace();
    try {
      var account =
          AdmittingAccount.of(request.getSpec().account(), namespace, reader, environment);
      return cloud.answer(request.getSpec(), account.tenancy(), account.outputs());
    } catch (Failure failure) {
      return ImportRequest.Answer.refused(failure.advice());
    } catch (RuntimeException fault) {
      // A retry would read everything again, and its caller would only see a timeout.
      LOG.error("Answering {} failed", ObjectKey.of(request), fault);
      return ImportRequest.Answer.refused(
          "A fault in Chandler ("
              + fault.getClass().getSimpleName()
              + "); the operator's log has more");
    }
  }

  @Override
  public void forget(ObjectKey key) {}
}
