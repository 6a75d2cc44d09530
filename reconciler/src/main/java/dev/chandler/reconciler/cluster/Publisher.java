package dev.chandler.reconciler.cluster;

import dev.chandler.api.Api;
import dev.chandler.api.SecretOptions;
import dev.chandler.core.Binding;
import dev.chandler.core.Outputs;
import dev.chandler.core.TemporaryCredentials;
import dev.chandler.manifests.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Keeps each object's Secrets equal to its binding. */
public interface Publisher {
  /**
   * What to publish for one object.
   *
   * @param issuer gets short-lived credentials, on the terms of the binding's lease
   */
  record Source(
      HasMetadata owner,
      Binding binding,
      SecretOptions options,
      Function<Outputs, TemporaryCredentials> issuer) {
    public List<String> fileSecrets() {
      return options.fileSecrets(owner.getKind(), owner.getMetadata().getName());
    }

    public String variableSecret() {
      return Api.variablesSecret(owner.getKind(), owner.getMetadata().getName());
    }

    public Optional<String> certificateSecret() {
      return Optional.of(Api.certificatesSecret(owner.getKind(), owner.getMetadata().getName()))
          .filter(_ -> !binding.certificates().isEmpty());
    }

    public List<String> secretNames() {
      return Stream.concat(
              options.secrets(owner.getKind(), owner.getMetadata().getName()).stream(),
              certificateSecret().stream())
          .toList();
    }
  }

  /**
   * Writes the Secrets that differ from the binding, and from then on renews the binding's
   * short-lived credentials.
   *
   * @throws Failure if the Secrets cannot be given content that works
   */
  void publish(Source source);

  /** Stops renewing credentials, and removes the short-lived credentials from the Secrets. */
  void publishWithoutCredentials(Source source);

  /**
   * Makes a Secret that is written for one object that of another in its namespace, and leaves its
   * content as it is. It does nothing to any other Secret.
   */
  void handOver(ObjectKey from, HasMetadata to, String secret);

  /** Stops renewing credentials, and leaves the Secrets as they are. */
  void forget(ObjectKey owner);
}
