package dev.chandler.runtime.serving;

import io.fabric8.kubernetes.api.model.admissionregistration.v1.WebhookClientConfig;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.WebhookClientConfigBuilder;
import java.net.URI;

/** The address at which the API server calls an admission webhook. */
public sealed interface WebhookAddress {
  /** The name that the server's certificate must carry. */
  String host();

  /** Returns the client config for the webhook at this path, without a CA bundle. */
  WebhookClientConfig at(String path);

  /** A Service in the cluster. */
  record Service(String namespace, String name, int port) implements WebhookAddress {
    @Override
    public String host() {
      return name + "." + namespace + ".svc";
    }

    @Override
    public WebhookClientConfig at(String path) {
      return new WebhookClientConfigBuilder().withNewService(name, namespace, path, port).build();
    }
  }

  /** A process outside the cluster. */
  record Url(URI url) implements WebhookAddress {
    @Override
    public String host() {
      return url.getHost().replaceAll("^\\[|]$", "");
    }

    @Override
    public WebhookClientConfig at(String path) {
      return new WebhookClientConfigBuilder().withUrl(url.resolve(path).toString()).build();
    }
  }
}
