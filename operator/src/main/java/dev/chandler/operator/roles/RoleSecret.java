package dev.chandler.operator.roles;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import dev.chandler.aws.identity.CredentialFiles;
import dev.chandler.aws.identity.RoleSession;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.TemporaryCredentials;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.cluster.DirectLookup;
import dev.chandler.operator.credentials.CredentialsHolder;
import dev.chandler.operator.credentials.IssuedCredentials;
import dev.chandler.reconciler.cluster.ApiErrors;
import dev.chandler.reconciler.cluster.Secrets;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A Secret in kube-aws-iam-controller's format. Its content comes only from STS's answers. */
record RoleSecret(ObjectKey key, Audience audience, RoleRequestHandler.Services services) {
  static final String NOT_ISSUED = "GetCredentialsFailed";

  private static final Logger LOG = LoggerFactory.getLogger(RoleSecret.class);

  /**
   * The requester of a Secret, which is an AWSIAMRole or a set of pods. It decides what the Secret
   * looks like, and is told what happens to it.
   */
  interface Audience {
    /**
     * Returns the Secret without credentials: its labels, its owners and the keys that do not
     * expire.
     */
    Secret frame(String roleArn);

    /** Whether an existing Secret may be overwritten for this audience. */
    boolean claims(Secret existing);

    /**
     * Called when the Secret holds these credentials. The reason is for the Event, and is empty if
     * nothing was written.
     */
    void holds(Secret secret, RoleSession session, Instant expires, String reason);

    void emptied();

    void failed(String reason, String message);
  }

  /** Whether Chandler has written credentials to this Secret. */
  static boolean isServed(Secret secret) {
    return secret.getMetadata().getAnnotations().containsKey(Secrets.ROLE);
  }

  static boolean hasLabels(Secret secret, Map<String, String> labels) {
    return secret.getMetadata().getLabels().entrySet().containsAll(labels.entrySet());
  }

  static void log(String action, Secret secret) {
    var content = Secrets.content(secret);
    LOG.info(
        "action={} role-arn={} secret={} namespace={} expire={}",
        action,
        roleOf(secret),
        secret.getMetadata().getName(),
        secret.getMetadata().getNamespace(),
        content.getOrDefault("expire", ""));
  }

  private static String roleOf(Secret secret) {
    return secret
        .getMetadata()
        .getAnnotations()
        .getOrDefault(
            Secrets.ROLE, Secrets.content(secret).getOrDefault(CredentialFiles.ROLE_ARN, ""));
  }

  Optional<Secret> read() {
    return new DirectLookup(services.client()).secret(key.namespace(), key.name());
  }

  /** Removes the credentials that Chandler has put in the Secret, unless they are for this role. */
  void withdrawUnless(String roleArn) {
    read()
        .filter(
            it ->
                isServed(it)
                    && audience.claims(it)
                    && !it.getData().isEmpty()
                    && !roleOf(it).equals(roleArn))
        .ifPresent(
            it -> {
              services
                  .secrets()
                  .overwrite(it, Secrets.withoutRenewed(it).edit().withData(Map.of()).build());
              log("withdraw", it);
              audience.emptied();
            });
  }

  CredentialsHolder holding(RoleSession session) {
    return new Holding(this, session, Outputs.of(session));
  }

  private record Holding(RoleSecret secret, RoleSession session, Outputs terms)
      implements CredentialsHolder {
    @Override
    public Optional<IssuedCredentials> held() {
      try {
        return secret
            .read()
            .flatMap(it -> IssuedCredentials.in(it, terms, secret.services().key()));
      } catch (KubernetesClientException e) {
        secret
            .audience()
            .failed(
                "ReadSecretFailed", "Secret " + secret.key().name() + ": " + ApiErrors.describe(e));
        throw e;
      }
    }

    @Override
    public TemporaryCredentials issue() {
      return session.issue(secret.services().aws());
    }

    @Override
    public void store(IssuedCredentials lease) {
      secret.store(session, lease, lease.annotations(terms, secret.services().key()));
    }

    @Override
    public void troubled(String why) {
      secret.audience().failed(NOT_ISSUED, why);
    }
  }

  /** An existing Secret is updated in place, so that pods are never without it. */
  private void store(
      RoleSession session, IssuedCredentials lease, Map<String, String> annotations) {
    var existing = read().orElse(null);
    if (existing != null && !audience.claims(existing)) {
      throw Failure.temporary("Secret " + key.name() + " is someone else's");
    }
    var frame = audience.frame(session.roleArn());
    var data = new HashMap<>(frame.getData());
    data.putAll(Secrets.of(key.namespace(), key.name(), lease.grant().files()).getData());
    var wanted =
        requireNonNullElse(existing, frame)
            .edit()
            .withData(data)
            .editMetadata()
            .withLabels(frame.getMetadata().getLabels())
            .withOwnerReferences(frame.getMetadata().getOwnerReferences())
            .addToAnnotations(annotations)
            .addToAnnotations(Secrets.ROLE, session.roleArn())
            .endMetadata()
            .build();
    if (wanted.equals(existing)) {
      audience.holds(wanted, session, lease.grant().expires(), "");
      return;
    }
    var verb = existing == null ? "Create" : "Update";
    Secret written;
    try {
      written =
          existing == null
              ? services.client().resource(wanted).create()
              : services.secrets().overwrite(existing, wanted);
    } catch (KubernetesClientException e) {
      audience.failed(verb + "SecretFailed", "Secret " + key.name() + ": " + ApiErrors.describe(e));
      throw e;
    }
    log(Ascii.toLowerCase(verb), written);
    audience.holds(written, session, lease.grant().expires(), verb + "Credentials");
  }
}
